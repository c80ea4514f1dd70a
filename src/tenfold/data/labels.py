"""From columns to targets: which kind of task they are, and their values."""

from collections.abc import Sequence

import numpy as np

from tenfold.core.errors import ConfigError, DataError
from tenfold.core.targets import Targets
from tenfold.core.wording import some
from tenfold.data.values import MOST_INFERRED_CLASSES, Column

MOST_CLASSES = 1000


def infer_kind(columns: Sequence[Column]) -> str:
    kinds = {column.kind: column.name for column in columns}
    if len(columns) > 1 and set(kinds) != {"binary"}:
        if "binary" in kinds or not all(column.is_numeric for column in columns):
            found = some(f"{name!r} looks like {kind}" for kind, name in kinds.items())
            raise ConfigError(
                f"Several targets must be all binary or all regression, but {found}. "
                "Run them apart, or set dataset.task."
            )
        return "regression"
    return next(iter(kinds))


def read_targets(columns: Sequence[Column], kind: str) -> tuple[np.ndarray, Targets]:
    """`y` [rows, columns] with NaN for gaps, even for classification, and what it means."""
    names = tuple(column.name for column in columns)
    if kind == "regression":
        return np.column_stack([column.numbers for column in columns]), Targets(kind, names)
    if kind == "classification" and len(columns) > 1:
        raise ConfigError("dataset.task=classification takes one target. For several, use dataset.task=binary.")
    for column in columns:
        classes = column.classes[1]
        if len(classes) < 2:
            raise DataError(
                f"{column.name!r} has fewer than two classes ({some(classes) or 'none'}). Choose another target."
            )
        if len(classes) > (most := 2 if kind == "binary" else MOST_CLASSES):
            mend = "Set dataset.task=regression" if column.is_numeric else "Mend them, or choose another target"
            raise DataError(
                f"{column.name!r} has {len(classes):,} classes ({some(classes)}); the limit is {most:,}. {mend}."
            )
    y = np.column_stack([column.classes[0] for column in columns]).astype(np.float32)
    return y, Targets(kind, names, tuple(column.classes[1] for column in columns))


def read_graph_targets(columns: Sequence[Column], task: str) -> tuple[np.ndarray, Targets]:
    """For graphs: a lone target may have no gaps, and is a class unless it has fractions or seldom repeats."""
    if task == "auto":
        first, *others = columns
        whole = not others and not (first.is_numeric and (np.nan_to_num(first.numbers) % 1).any())
        whole &= not (first.is_numeric and len(first.distinct) > max(MOST_INFERRED_CLASSES, len(first.cells) / 2))
        task = "classification" if whole else infer_kind(columns)
    y, targets = read_targets(columns, task)
    if len(columns) == 1 and len(gaps := np.flatnonzero(np.isnan(y[:, 0]))):
        columns[0].refuse(gaps.tolist(), "is no value. Give it its target, or leave it out.")
    return without_gaps(y, targets), targets


def numeric_targets(y: np.ndarray, task: str, names: Sequence[str] = ()) -> tuple[np.ndarray, Targets]:
    """For `y` [graphs, targets] that is numbers already, with NaN for a gap."""
    names = names if len(names) == y.shape[1] else unnamed(y.shape[1])
    flags = np.isnan(y) | (y == 0) | (y == 1)
    if task == "regression" or (task == "auto" and not flags.all()):
        for graph in np.flatnonzero(np.isinf(y).any(axis=1))[:1]:
            raise DataError(f"Graph {graph} has an infinite target. Mend it, or make it NaN.")
        return y, Targets("regression", tuple(names))
    if task == "classification" or not flags.all():
        raise ConfigError("Several targets must each be 0, 1 or NaN. For other values, use dataset.task=regression.")
    return y.astype(np.float32), Targets("binary", tuple(names), (("0", "1"),) * len(names))


def unnamed(targets: int, word: str = "target") -> list[str]:
    return [word] if targets == 1 else [f"{word} {number}" for number in range(1, targets + 1)]


def without_gaps(y: np.ndarray, targets: Targets) -> np.ndarray:
    """In the shape that `Targets` describes, once every row has a label."""
    return y[:, 0].astype(np.int64) if targets.kind == "classification" else y
