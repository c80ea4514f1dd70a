"""Tenfold's side of a benchmark: a cell or its first folds, through the product's own planner and runner.

The command cannot run only some folds, or keep a network from stacking, so this does.
"""

import argparse
import json
import resource
import sys
import tempfile
from collections import Counter
from contextlib import closing
from statistics import fmean

from tenfold.api.options import expand
from tenfold.api.planning import plan_cells
from tenfold.cli.overrides import expand_overrides
from tenfold.learners.base import Hardware
from tenfold.protocols.errica import Errica
from tenfold.record.store import Record
from tenfold.runner.scheduler import Scheduler


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("overrides", nargs="+")
    parser.add_argument("--folds", type=int, default=10)
    parser.add_argument("--unstacked", action="store_true")
    options = parser.parse_args()

    sweep = expand(None, None, {"overrides": expand_overrides(options.overrides, multirun=False)})
    (plan,) = plan_cells(sweep, Hardware(sweep.setup.device, sweep.setup.compile))
    study, folds = plan.study, plan.dataset.folds[: options.folds]
    study.rounds = Errica().assess(plan.dataset.task, folds, plan.candidates, 0, study.learner.traits)
    if options.unstacked:
        study.learner.stacked.clear()
    with tempfile.TemporaryDirectory() as runs, closing(sweep.setup.pool([study])) as pool:
        Scheduler([study], Record(runs), pool, sweep.setup.limits, sweep.setup.save_every).run()

    outcomes = [outcome for fold in study.folds for outcome in fold.tried + fold.finals]
    unit = 1 if sys.platform == "darwin" else 1024
    summary = {
        "mean": fmean(fmean(fold.scores) for fold in study.folds),
        "training_seconds": sum(outcome.seconds for outcome in outcomes),
        "modes": Counter(outcome.mode for outcome in outcomes),
        "worker_bytes": unit * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss,
    }
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
