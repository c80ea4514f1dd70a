"""Computes the cells that tenfold ships and lacks, and writes them into the package and into docs/reproduction.md."""

import argparse
import logging
import platform
import re
from itertools import product
from pathlib import Path

from reproduction import write_tables

import tenfold
from tenfold.record.cell import Cell
from tenfold.record.reference import ship, shipped_path

SMALL = ["mutag", "enzymes", "imdb-binary", "proteins"]
TU = [*SMALL, "imdb-multi", "nci1", "dd", "reddit-binary", "collab"]
NETWORKS = ["baseline", "gin", "rwnn", "graphsage", "wlhn", "dgcnn", "diffpool"]
# The cheapest first. A `paper` network is wanted only where it is asked for, as it takes a GPU.
WANTED = [
    *product(TU, ["wl", "sp", "gr"], ["paper"]),
    *product([*SMALL, "imdb-multi"], ["vh", "wl-oa", "core-wl", "core-sp"], ["paper"]),
    *product(["cora", "citeseer"], ["gcn", "gae", "vgae"], ["paper"]),
    *product(SMALL, NETWORKS, ["standard"]),
]
ON_A_GPU = [*product([*SMALL, "imdb-multi", "nci1"], NETWORKS, ["paper"]), ("ogbg-molhiv", "gin-ogb", "paper")]


def hardware(cell: Cell) -> str:
    if any(engine.startswith("cuda") for engine in cell.engines):
        import torch

        return torch.cuda.get_device_name()
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor() or platform.machine()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a regular expression for DATASET.MODEL.BUDGET")
    parser.add_argument("--again", action="store_true", help="also compute those that are shipped")
    parser.add_argument("--gpu", action="store_true", help="also the networks at budget=paper")
    parser.add_argument("--hours", type=float, default=1, help="leave out a network that is estimated to take longer")
    parser.add_argument("--runs", default="runs/reference")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tenfold").setLevel(logging.INFO)

    for dataset, model, budget in WANTED + ON_A_GPU * options.gpu:
        path = shipped_path(dataset, model, budget)
        if not re.search(options.only, path.stem) or (path.exists() and not options.again):
            continue
        how = {"budget": budget, "runs_dir": options.runs, "workers": options.workers, "tracking": "none"}
        if model in NETWORKS and (hours := tenfold.plan(dataset, model, **how).seconds / 3600) > options.hours:
            print(f"{path.stem} is left out: it would take {hours:.1f} h.", flush=True)
            continue
        (cell,) = tenfold.run(dataset, model, **how)
        ship(cell, path, hardware(cell))
    write_tables()


if __name__ == "__main__":
    main()
