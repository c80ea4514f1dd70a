"""What the runner itself costs, on trials that do next to nothing. 50,000 is the whole study of Errica et al."""

from pathlib import Path

from measure import HERE, timed

TRIALS_PER_CELL = 670


def trivial_trials(scratch: Path, baseline: Path) -> None:
    """Through the command, start-up included. A rerun with nothing to do bounds the time before a resume starts."""
    seconds = []
    for cells in (8, 75):
        sweep = "dataset=mutag", "model=guess", f"model.estimator.variant=range({cells})", "workers=2", "tracking=none"
        command = "-m", "tenfold", "run", f"--config-dir={HERE}/trivial", *sweep, f"runs_dir={scratch / str(cells)}"
        first, again, trials = timed(*command), timed(*command), cells * TRIALS_PER_CELL
        seconds.append(first.seconds / trials)
        remark = f"{1000 * seconds[-1]:.2f} ms a trial; a rerun takes {again.seconds:.1f} s"
        print(f"| {trials:,} trivial trials | | {first.seconds:.1f} | | {remark} |", flush=True)
    print(f"| time a trial, in the larger against the smaller | | | {seconds[1] / seconds[0]:.2f}x | |")
