"""Networks against the plain PyG baseline, and against themselves."""

import os
import zipfile
from pathlib import Path

import numpy as np
from measure import HERE, Timed, named_dataset, report, timed, write_folds

import tenfold
from tenfold.core.graphs import Graphs

CORES = 2


def write_zip(graphs: Graphs, y: np.ndarray, path: Path) -> Path:
    parts = {
        "A": graphs.edge_index().T + 1,
        "graph_indicator": graphs.graph_of_node() + 1,
        "node_labels": graphs.node_labels,
        "graph_labels": y,
    }
    with zipfile.ZipFile(path, "w") as archive:
        for part, values in parts.items():
            with archive.open(f"{path.stem}/{path.stem}_{part}.txt", "w") as file:
                np.savetxt(file, values, "%d", ", ")
    return path


class Contest:
    """Both sides read the same archive and the same folds."""

    def __init__(self, name: str, scratch: Path, baseline: Path) -> None:
        dataset, self.baseline = named_dataset(name), baseline
        self.archive = write_zip(dataset.task.graphs, dataset.task.y, scratch / f"{name.upper()}.zip")
        self.folds = write_folds(dataset, scratch / f"{name}.json")
        self.overrides = f"dataset={name}", f"dataset.path={self.archive}", f"dataset.folds={self.folds}"
        self.cache = scratch / f"cache-{name}"

    def plain(self, epochs: int, folds: int, workers: int = CORES, device: str = "cpu") -> Timed:
        options = f"--epochs={epochs}", f"--folds={folds}", f"--workers={workers}", f"--device={device}"
        return timed(self.baseline, self.archive, self.folds, *options)

    def ours(self, epochs: int, *arguments: str) -> Timed:
        return timed(HERE / "one_cell.py", *self.overrides, f"budget.max_epochs={epochs}", *arguments, cache=self.cache)


MODES = {"compiled, cold cache": "true", "compiled, warm cache": "true", "uncompiled": "false"}


def mutag(scratch: Path, baseline: Path) -> None:
    """Through the command itself, MLflow included."""
    contest = Contest("mutag", scratch, baseline)
    plain = contest.plain(epochs=40, folds=10)
    for number, (mode, wish) in enumerate(MODES.items()):
        runs = scratch / f"runs{number}"
        options = "model=gin", "budget.max_epochs=40", "device=cpu", f"workers={CORES}", f"compile={wish}"
        options += ("protocol.final_holdout=selection",)  # as the baseline does
        ours = timed("-m", "tenfold", "run", *contest.overrides, *options, f"runs_dir={runs}", cache=contest.cache)
        scores = f"accuracy {tenfold.load(runs)[0].mean:.1f} against {plain.result['mean']:.1f}"
        report(f"GIN, MUTAG, 40 epochs, {mode}", plain.seconds, ours.seconds, scores)


def nci1(scratch: Path, baseline: Path) -> None:
    contest = Contest("nci1", scratch, baseline)
    plain = contest.plain(epochs=20, folds=1)
    for mode, wish in MODES.items():
        ours = contest.ours(20, "model=gin", "device=cpu", f"workers={CORES}", f"compile={wish}", "--folds=1")
        memory = f"largest process {ours.result['worker_bytes'] / 1e9:.2f} GB"
        report(f"GIN, NCI1, 20 epochs, one fold, {mode}", plain.seconds, ours.seconds, memory)


def scaling(scratch: Path, baseline: Path) -> None:
    """A tenth of NCI1 against all of it. The ratio is how much longer ten times the graphs take."""
    task = named_dataset("nci1").task
    parts = {"TENTH": np.arange(0, len(task.y), 10), "WHOLE": np.arange(len(task.y))}
    archives = [write_zip(task.graphs.take(ids), task.y[ids], scratch / f"{name}.zip") for name, ids in parts.items()]
    for model in ("baseline", "gin", "graphsage", "dgcnn", "diffpool", "rwnn", "wlhn"):
        options = f"model={model}", "budget=quick", "budget.max_epochs=10", "device=cpu", "compile=false", "--folds=1"
        small, large = (
            timed(HERE / "one_cell.py", "dataset=tu", f"dataset.path={path}", f"workers={CORES}", *options)
            for path in archives
        )
        training = large.result["training_seconds"] / small.result["training_seconds"]
        remark = f"{training:.1f}x without start-up; largest process {large.result['worker_bytes'] / 1e9:.2f} GB"
        report(f"{model}: all of NCI1 against a tenth", large.seconds, small.seconds, remark)


def gpu(scratch: Path, baseline: Path) -> None:
    """Seconds per epoch of the whole cell: the difference of a longer and a shorter run, so start-up cancels."""
    contest, cores = Contest("nci1", scratch, baseline), os.cpu_count() or 1

    def plain(workers: int, device: str) -> float:
        short, long = (contest.plain(epochs, 1, workers, device).seconds for epochs in (1, 3))
        return 10 * (long - short) / 2  # one fold, scaled to ten

    def ours(model: str, *arguments: str, epochs: tuple[int, int] = (2, 12)) -> float:
        short, long = (contest.ours(count, f"model={model}", "device=cuda", *arguments).seconds for count in epochs)
        return (long - short) / (epochs[1] - epochs[0])

    stacked, one_process = ours("gin"), plain(1, "cuda")
    report("GIN, NCI1, per epoch, against one process on the GPU", one_process, stacked)
    best = min(one_process, plain(min(cores, 4), "cuda"), plain(min(cores, 8), "cuda"), plain(cores, "cpu"))
    report("GIN, NCI1, per epoch, against the best number of processes", best, stacked)
    for model in ("baseline", "graphsage", "dgcnn", "diffpool", "rwnn", "wlhn"):
        alone = 10 * ours(model, "budget=standard", "workers=1", "--folds=1", "--unstacked", epochs=(1, 4))
        report(
            f"{model}, NCI1, standard grid, per epoch, against itself unstacked", alone, ours(model, "budget=standard")
        )


def gpu_cell(scratch: Path, baseline: Path) -> None:
    """The whole GIN cell on MUTAG, at the paper's budget."""
    runs = scratch / "runs-gpu"
    ours = timed("-m", "tenfold", "run", "dataset=mutag", "model=gin", "device=cuda", f"runs_dir={runs}")
    (cell,) = tenfold.load(runs)
    scores = f"accuracy {cell.mean:.1f} ± {cell.std:.1f}; published 84.7 ± 6.7"
    print(f"| GIN, MUTAG, budget=paper | | {ours.seconds:.0f} | | {scores} |")
