"""PyG's `Data` and NetworkX's graphs, as raw graphs."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.errors import DataError
from tenfold.core.pyg import extras_of
from tenfold.data.molecules import ATOM_CATEGORIES, BOND_CATEGORIES
from tenfold.data.raw import RawGraphs

MOST_INDEXED = 1 << 12  # whole numbers below this are taken as indices of categories


def from_pyg(graphs: Sequence[Any]) -> tuple[RawGraphs, list[Any]]:
    """Also gives each graph's `y`."""
    sizes = np.array([graph.num_nodes or 0 for graph in graphs], np.int64)
    edges = [np.zeros((0, 2), int) if g.edge_index is None else g.edge_index.cpu().numpy().T for g in graphs]
    weights = "edge_weight" if all(graph.edge_attr is None for graph in graphs) else "edge_attr"
    x = _rows([graph.x for graph in graphs], sizes, "x")
    edge_attr = _rows([getattr(graph, weights, None) for graph in graphs], [*map(len, edges)], weights)
    raw = RawGraphs(sizes, _pairs(edges, sizes), extras=extras_of(graphs))
    raw = _divided(raw, x, edge_attr, (_one_hot_width(x), _one_hot_width(edge_attr)))
    if _within(raw.categories, ATOM_CATEGORIES) and _within(raw.edge_categories, BOND_CATEGORIES):
        raw = replace(raw, categories=ATOM_CATEGORIES, edge_categories=BOND_CATEGORIES, molecular=True)
    if all(isinstance(getattr(graph, "smiles", None), str) for graph in graphs):
        raw = replace(raw, smiles=[graph.smiles for graph in graphs])
    return raw, [graph.y for graph in graphs]


def from_networkx(graphs: Sequence[Any], label: str, attributes: str) -> tuple[RawGraphs, list[Any]]:
    """Nodes and edges may each carry a `label` and `attributes`; an edge's `weight` counts as the latter."""
    sizes = np.array([len(graph) for graph in graphs], np.int64)
    places = [{node: place for place, node in enumerate(graph)} for graph in graphs]
    edges = [
        np.array([(at[u], at[v]) for u, v in g.edges()], int).reshape(-1, 2)
        for g, at in zip(graphs, places, strict=True)
    ]
    nodes = [[data for _, data in graph.nodes(data=True)] for graph in graphs]
    links = [[data for *_, data in graph.edges(data=True)] for graph in graphs]

    def gather(items: list[list[dict[str, Any]]], key: str, convert: Any, default: Any = None) -> np.ndarray | None:
        if not any(key in data for each in items for data in each):
            return None
        for number, each in enumerate(items):
            if default is None and any(key not in data for data in each):
                raise DataError(
                    f"Graph {number} lacks {key!r} on some of its nodes or edges. Give it to all, or to none."
                )
        values = [[convert(data.get(key, default)) for data in each] for each in items]
        return _rows(values, [*map(len, items)], key)

    edge_attributes = gather(links, attributes, _floats)
    raw = RawGraphs(
        sizes,
        _pairs(edges, sizes),
        gather(nodes, label, _label),
        gather(nodes, attributes, _floats),
        gather(links, label, _label),
        gather(links, "weight", _floats, default=1) if edge_attributes is None else edge_attributes,
    )
    return raw, [graph.graph.get("y", graph.graph.get("label")) for graph in graphs]


def target_table(y: Sequence[Any]) -> np.ndarray:
    """[graphs, targets]"""
    rows = [np.ravel(each.cpu() if hasattr(each, "cpu") else each) for each in y]
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]) or row.dtype == object:
            raise DataError(
                f"Graph {number} has no `y`, or one of another length than graph 0. Give all the same targets."
            )
    return np.stack(rows)


def is_directed(raw: RawGraphs) -> bool:
    nodes = int(raw.sizes.sum())
    return not np.isin(raw.pairs @ [nodes, 1], raw.pairs @ [1, nodes]).all()


def _label(value: object) -> int:
    """A word becomes a number that is the same in any set of graphs."""
    return int(value) if isinstance(value, Integral) else int(digest(str(value))[:15], 16)


def _floats(value: Any) -> np.ndarray:
    try:
        return np.asarray(value, np.float32).ravel()
    except (TypeError, ValueError) as error:
        raise DataError(f"Attributes must be numbers, not {value!r}. Give a word as the `label`.") from error


def _pairs(edges: list[np.ndarray], sizes: np.ndarray) -> np.ndarray:
    for number, (pairs, size) in enumerate(zip(edges, sizes, strict=True)):
        if pairs.shape[1:] != (2,) or (pairs < 0).any() or (pairs >= size).any():
            raise DataError(f"Graph {number}: edge_index must be [2, edges], with nodes from 0 to {size - 1}. Mend it.")
    return np.concatenate([pairs + start for pairs, start in zip(edges, sizes.cumsum() - sizes, strict=True)])


def _rows(values: Sequence[Any], counts: Sequence[int] | np.ndarray, name: str) -> np.ndarray | None:
    """One graph's rows after another's."""
    if all(each is None for each in values):
        return None
    tables: list[np.ndarray] = []
    for number, (each, count) in enumerate(zip(values, counts, strict=True)):
        if not count:
            continue
        try:
            table = np.asarray(each.detach().cpu() if hasattr(each, "detach") else each)
            table = table.reshape(len(table), -1)
        except (TypeError, ValueError):
            table = np.zeros((0, 0))
        if table.shape != (count, (tables or [table])[0].shape[1]) or not np.isfinite(table).all():
            raise DataError(
                f"Graph {number}: {name} needs {count} rows of finite numbers, as wide as in the other graphs."
            )
        tables.append(table)
    return np.concatenate(tables) if tables and tables[0].size else None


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


def _within(categories: tuple[int, ...], vocabulary: tuple[int, ...]) -> bool:
    return len(categories) == len(vocabulary) and all(np.less_equal(categories, vocabulary))
