"""What a reader gives: a dataset as its files have it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np

from tenfold.core.targets import Targets
from tenfold.core.wording import count


@dataclass(frozen=True)
class RawGraphs:
    """Nodes are in the order of their graphs, and numbered from 0 across all of them."""

    sizes: np.ndarray  # [graphs]
    pairs: np.ndarray  # [pairs, 2]
    node_labels: np.ndarray | None = None  # [nodes, columns], and so on
    node_attributes: np.ndarray | None = None
    edge_labels: np.ndarray | None = None
    edge_attributes: np.ndarray | None = None
    # If given, the labels are indices, and each of their columns has that many values.
    categories: tuple[int, ...] = ()
    edge_categories: tuple[int, ...] = ()
    # Of PyG's `x` and `edge_attr`, if they held real numbers: how many last columns were taken for a one-hot label.
    one_hot: tuple[int | None, int | None] = (None, None)
    molecular: bool = False  # the categories are OGB's
    smiles: list[str] = field(default_factory=list)
    extras: dict[str, np.ndarray] = field(default_factory=dict)  # see `Graphs`


@dataclass(frozen=True)
class Reading:
    graphs: RawGraphs
    y: np.ndarray
    targets: Targets
    ids: list[str]  # what the user calls each graph
    # Any of `groups` and `times` [graphs], and of a shipped split's `train`, `valid` and `test`.
    splitting: dict[str, np.ndarray] = field(default_factory=dict)
    left_out: dict[str, list[int]] = field(default_factory=dict)  # for each reason, the lines
    warnings: list[str] = field(default_factory=list)
    content: str = ""  # what identifies the dataset, if its graphs do not


@dataclass(frozen=True)
class Unlabelled:
    """New graphs to predict."""

    graphs: RawGraphs
    columns: dict[str, list[str]]  # that name each row of the input
    problems: list[str]  # for each row, why it gave no graph, if it did not


@dataclass(frozen=True)
class OneGraph:
    """A dataset whose nodes or links are to be predicted."""

    name: str
    nodes: list[str]  # what the user calls each
    pairs: np.ndarray  # [pairs, 2], with any repeats and self-loops
    x: np.ndarray | None  # [nodes, d]
    labelled: np.ndarray | None = None  # the nodes that `y` is of
    y: np.ndarray | None = None
    targets: Targets | None = None
    split: dict[str, np.ndarray] = field(default_factory=dict)  # the nodes of a shipped `train`, `valid` and `test`
    warnings: list[str] = field(default_factory=list)


class Reader(Protocol):
    """Made from a path and a `DatasetSpec`."""

    name: str
    path: Path

    def fingerprint(self) -> str:
        """Of the bytes on disk."""

    def read(self) -> Reading: ...

    def read_unlabelled(self) -> Unlabelled: ...


def self_loop_warnings(pairs: np.ndarray) -> list[str]:
    loops = int((pairs[:, 0] == pairs[:, 1]).sum())
    return [f"{count(loops, 'self-loop')} left out, as graphs are made simple"] if loops else []


def numbered(items: int, first: int = 0) -> list[str]:
    return list(map(str, range(first, first + items)))
