"""The baseline: a GIN cell as it is usually written, with PyG's own reader, loader and layers.

Each of the 64 published candidates is trained on its own, one training at a time in each process.
It shares no code with tenfold.
"""

import argparse
import json
import multiprocessing
import tempfile
import zipfile
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor, nn
from torch_geometric.data import Batch, Data, InMemoryDataset
from torch_geometric.io import read_tu_data
from torch_geometric.loader import DataLoader
from torch_geometric.nn import GINConv, global_add_pool

PATIENCE = 500
dataset: list[Data] = []


@dataclass(frozen=True)
class Candidate:
    batch_size: int
    width: int
    depth: int
    learn_eps: bool
    dropout: float
    stop: str


CANDIDATES = [
    Candidate(batch_size, *shape, *rest)
    for batch_size, shape, *rest in product(
        [32, 128], [(64, 4), (32, 4), (64, 1), (32, 2)], [True, False], [0.5, 0.0], ["accuracy", "loss"]
    )
]


class GIN(nn.Module):
    def __init__(self, candidate: Candidate, d_in: int, classes: int) -> None:
        super().__init__()
        width = candidate.width

        def block(d: int) -> list[nn.Module]:
            return [nn.Linear(d, width), nn.BatchNorm1d(width), nn.ReLU()]

        self.first = nn.Sequential(*block(d_in), *block(width))
        self.convolutions = nn.ModuleList(
            GINConv(nn.Sequential(*block(width), *block(width)), train_eps=candidate.learn_eps)
            for _ in range(candidate.depth)
        )
        self.classifiers = nn.ModuleList(nn.Linear(width, classes) for _ in range(1 + candidate.depth))
        self.dropout = nn.Dropout(candidate.dropout)

    def forward(self, batch: Batch) -> Tensor:
        h = self.first(batch.x)
        terms = [global_add_pool(self.classifiers[0](h), batch.batch)]
        for number, convolution in enumerate(self.convolutions, start=1):
            h = convolution(h, batch.edge_index)
            terms.append(self.classifiers[number](global_add_pool(h, batch.batch)))
        return sum(map(self.dropout, terms))


def read(archive: Path) -> None:
    torch.set_num_threads(1)
    graphs = InMemoryDataset()
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(archive).extractall(folder)
        graphs.data, graphs.slices, _ = read_tu_data(str(Path(folder, archive.stem)), archive.stem)
    dataset.extend(Data(x=graph.x, edge_index=graph.edge_index, y=graph.y) for graph in graphs)


def fit(candidate: Candidate, parts: list[list[int]], seed: int, epochs: int, device: str) -> float:
    """Train on the first part, stop on the second, and give the accuracy on the last."""

    def batches(ids: list[int], shuffle: bool = False) -> Iterable[Batch]:
        return (b.to(device) for b in DataLoader([dataset[i] for i in ids], candidate.batch_size, shuffle))

    @torch.no_grad()
    def merits(ids: list[int]) -> dict[str, float]:
        network.eval()
        logits, y = map(torch.cat, zip(*((network(batch), batch.y) for batch in batches(ids)), strict=True))
        return {"accuracy": 100 * (logits.argmax(1) == y).sum().item() / len(y), "loss": -loss(logits, y).item()}

    torch.manual_seed(seed)
    network = GIN(candidate, dataset[0].num_features, 1 + max(int(graph.y) for graph in dataset)).to(device)
    optimizer, loss = torch.optim.Adam(network.parameters(), 0.01), nn.CrossEntropyLoss()
    halving = torch.optim.lr_scheduler.StepLR(optimizer, step_size=50, gamma=0.5)
    best = -float("inf"), 0, network.state_dict()
    for epoch in range(epochs):
        network.train()
        for batch in batches(parts[0], shuffle=True):
            optimizer.zero_grad()
            loss(network(batch), batch.y).backward()
            optimizer.step()
        halving.step()
        if (merit := merits(parts[1])[candidate.stop]) >= best[0]:
            best = merit, epoch, deepcopy(network.state_dict())
        if epoch - best[1] == PATIENCE:
            break
    network.load_state_dict(best[2])
    return merits(parts[-1])["accuracy"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("fold_file", type=Path)
    for name, default in {"--epochs": 1000, "--folds": 10, "--workers": 2, "--device": "cpu"}.items():
        parser.add_argument(name, type=type(default), default=default)
    options = parser.parse_args()

    scores, common = [], (options.epochs, options.device)
    folds = json.loads(options.fold_file.read_text())[: options.folds]
    inner = [[fold["model_selection"][0][part] for part in ("train", "validation")] for fold in folds]
    with multiprocessing.get_context("spawn").Pool(options.workers, read, [options.archive]) as pool:
        selections = [pool.starmap_async(fit, [(c, parts, 0, *common) for c in CANDIDATES], 1) for parts in inner]
        for fold, parts, selection in zip(folds, inner, selections, strict=True):
            winner = CANDIDATES[max((score, index) for index, score in enumerate(selection.get()))[1]]
            finals = [(winner, [*parts, fold["test"]], seed, *common) for seed in (1, 2, 3)]
            scores.append(pool.starmap_async(fit, finals, 1))
        print(json.dumps({"mean": fmean(fmean(each.get()) for each in scores)}))


if __name__ == "__main__":
    main()
