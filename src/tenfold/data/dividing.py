"""PyG's `x` and `edge_attr`, divided into labels and attributes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tenfold.core.errors import DataError
from tenfold.data.raw import RawGraphs

MOST_INDEXED = 1 << 12  # whole numbers below this are taken as indices of categories


def divided(raw: RawGraphs, x: np.ndarray | None, edge_attr: np.ndarray | None) -> RawGraphs:
    return _divided(raw, x, edge_attr, (_one_hot_width(x), _one_hot_width(edge_attr)))


def divided_as(raw: RawGraphs, widths: Sequence[int | None]) -> RawGraphs:
    """With the one-hot blocks that a model was fitted on, whatever these few graphs would suggest."""
    if not any(widths) and not any(raw.one_hot):
        return raw
    tables = (raw.node_labels, raw.node_attributes), (raw.edge_labels, raw.edge_attributes)
    if any(
        (a is None) != (b is None) and any(t is not None for t in own)
        for a, b, own in zip(widths, raw.one_hot, tables, strict=True)
    ):
        raise DataError("These graphs hold their labels in another form than the model's did. Give them in that form.")

    def whole(labels: np.ndarray | None, attributes: np.ndarray | None, width: int | None) -> np.ndarray | None:
        if not width or labels is None:
            return labels if attributes is None else attributes
        block = np.eye(width, dtype=np.float32)[labels[:, 0]]
        return block if attributes is None else np.hstack([attributes, block])

    x = whole(raw.node_labels, raw.node_attributes, raw.one_hot[0])
    return _divided(raw, x, whole(raw.edge_labels, raw.edge_attributes, raw.one_hot[1]), (widths[0], widths[1]))


def _divided(
    raw: RawGraphs, x: np.ndarray | None, edge_attr: np.ndarray | None, widths: tuple[int | None, int | None]
) -> RawGraphs:
    labels, attributes, categories = _divide(x, widths[0])
    raw = replace(raw, node_labels=labels, node_attributes=attributes, categories=categories, one_hot=widths)
    labels, attributes, categories = _divide(edge_attr, widths[1])
    return replace(raw, edge_labels=labels, edge_attributes=attributes, edge_categories=categories)


def _one_hot_width(values: np.ndarray | None) -> int | None:
    if values is None or values.dtype.kind != "f":
        return None
    flags = np.logical_and.accumulate(((values == 0) | (values == 1)).all(axis=0)[::-1]).sum()
    return next((width for width in range(flags, 1, -1) if (values[:, -width:].sum(axis=1) == 1).all()), 0)


def _divide(
    values: np.ndarray | None, width: int | None
) -> tuple[np.ndarray | None, np.ndarray | None, tuple[int, ...]]:
    """Labels, attributes and categories. Integers are labels, and so is a one-hot block of that `width` at the end."""
    if values is None:
        return None, None, ()
    if values.dtype.kind != "f":
        small = values.min() >= 0 and values.max() < MOST_INDEXED
        return values.astype(np.int64), None, tuple((values.max(axis=0) + 1).tolist()) * bool(small)
    values = values.astype(np.float32)
    if not width:
        return None, values, ()
    labels = values[:, -width:].argmax(axis=1)
    if not np.array_equal(values[:, -width:], np.eye(width, dtype=np.float32)[labels]):
        raise DataError(
            f"In the model's graphs, the last {width} columns were one-hot, but not in these. Give the same."
        )
    return labels[:, None], values[:, :-width] if width < values.shape[1] else None, (width,)
