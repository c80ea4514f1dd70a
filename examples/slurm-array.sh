#!/usr/bin/env bash
# One sweep on a Slurm job array, with no driver. Call it from a login node, with tenfold on the PATH:
#
#   RUNS=/shared/runs examples/slurm-array.sh dataset=nci1,proteins model=gin,wl
#
# Every task runs the same command, and they share the trials through RUNS. Its file system must have POSIX locks.
# SBATCH_PARTITION, SBATCH_ACCOUNT and their like choose where.

#SBATCH --job-name=tenfold
#SBATCH --array=1-8
#SBATCH --cpus-per-task=8
#SBATCH --mem-per-cpu=2G
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --signal=B:TERM@60
#SBATCH --open-mode=append

set -euo pipefail
export RUNS="${RUNS:-runs}"

if [[ -z "${SLURM_ARRAY_TASK_ID:-}" ]]; then
    array=$(sbatch --parsable "$0" "$@")
    # SQLite is unsafe on NFS with several writers, so one job fills MLflow when all tasks have ended.
    # shellcheck disable=SC2016
    sbatch --job-name=tenfold-sync --dependency=afterany:"${array%%;*}" --wrap='tenfold sync --runs "$RUNS"'
    exit
fi

# Slurm requeues a pre-empted task by itself, but not one that reaches its time limit.
trap 'kill "$sweep"; wait "$sweep" || true; scontrol requeue "$SLURM_JOB_ID"; exit 143' TERM

quoted=${RUNS//\'/\\\'}
tenfold run "$@" "runs_dir='$quoted'" workers="$SLURM_CPUS_PER_TASK" tracking=none &
sweep=$!
wait "$sweep"
