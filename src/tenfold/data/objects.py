"""PyG's `Data` and NetworkX's graphs, as raw graphs."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.errors import DataError
from tenfold.core.foreign import extras_of
from tenfold.data.dividing import divided
from tenfold.data.molecules import ATOM_CATEGORIES, BOND_CATEGORIES
from tenfold.data.raw import RawGraphs


def from_pyg(graphs: Sequence[Any]) -> tuple[RawGraphs, list[Any]]:
    """Also gives each graph's `y`."""
    sizes = np.array([graph.num_nodes or 0 for graph in graphs], np.int64)
    edges = [np.zeros((0, 2), int) if g.edge_index is None else g.edge_index.cpu().numpy().T for g in graphs]
    weights = "edge_weight" if all(graph.edge_attr is None for graph in graphs) else "edge_attr"
    x = _rows([graph.x for graph in graphs], sizes, "x")
    edge_attr = _rows([getattr(graph, weights, None) for graph in graphs], [*map(len, edges)], weights)
    raw = RawGraphs(sizes, _pairs(edges, sizes), extras=extras_of(graphs))
    raw = divided(raw, x, edge_attr)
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


def _within(categories: tuple[int, ...], vocabulary: tuple[int, ...]) -> bool:
    return len(categories) == len(vocabulary) and all(np.less_equal(categories, vocabulary))
