"""Runs benchmarks and prints a Markdown table. Each ratio comes from two runs on this machine, one after the other."""

import argparse
import tempfile
from importlib import import_module
from pathlib import Path

from measure import HERE

SUITES = {
    "mutag": "networks.mutag",
    "nci1": "networks.nci1",
    "scaling": "networks.scaling",
    "kernels": "kernels.gram_matrices",
    "compositions": "kernels.compositions",
    "overhead": "overhead.trivial_trials",
    "gpu": "networks.gpu",
    "gpu-cell": "networks.gpu_cell",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", choices=SUITES)
    parser.add_argument("--baseline", type=Path, default=HERE / "plain_pyg.py", help="a script with the same options")
    options = parser.parse_args()
    print("| Work | Baseline, s | Tenfold, s | Ratio | |\n| :-- | --: | --: | --: | :-- |", flush=True)
    for suite in options.suites:
        module, function = SUITES[suite].split(".")
        with tempfile.TemporaryDirectory() as scratch:
            getattr(import_module(module), function)(Path(scratch), options.baseline)


if __name__ == "__main__":
    main()
