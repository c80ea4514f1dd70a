"""A table of a graph's nodes: their names, features and targets."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np

from tenfold.core.errors import DataError
from tenfold.data.archive import Archive
from tenfold.data.columns import feature_places, full_numbers, say_features, target_places
from tenfold.data.download import existing
from tenfold.data.labels import read_graph_targets
from tenfold.data.raw import OneGraph
from tenfold.data.spec import DatasetSpec
from tenfold.data.table import Table, naming, read_rows, table_in, with_header
from tenfold.data.values import Column

NODE = re.compile(r"(node|vertex)([ _]?(id|name))?"), re.compile("id")
MOST_CATEGORIES = 1000


def node_names(table: Table, place: int, spec: DatasetSpec) -> list[str]:
    """As written, but that an accent may be typed in either of its two ways."""
    column = table.values(place, spec)
    if empty := [row for row, cell in enumerate(column.cells) if not cell]:
        column.refuse(empty, "names no node. Fill it in, or remove the row.")
    return [unicodedata.normalize("NFC", cell) for cell in column.cells]


def with_node_table(graph: OneGraph, spec: DatasetSpec, needs_targets: bool) -> OneGraph:
    archive = Archive(existing(str(spec.nodes), "dataset.nodes", "a CSV file with a node in each row"))
    table = with_header(read_rows(archive, table_in(archive), naming(spec.id, *NODE)))
    if (key := table.find("id", spec.id, *NODE)) is None:
        key = max(range(min(len(table.header), 2)), key=lambda place: len({*table.column(place)} & {*graph.nodes}))
        if table.header[key] in {*graph.nodes} - {*table.column(key)}:
            raise DataError(f"{table.where} starts with the node {table.header[key]!r}. Give it a header.")
    nodes = node_names(table, key, spec)
    for node in (node for node, times in Counter(nodes).items() if times > 1):
        again = nodes.index(node, nodes.index(node) + 1)
        raise DataError(f"{table.line(again)}: the node {node!r} is listed twice. Remove either row.")

    targets = target_places(table, spec, [key], required=needs_targets)
    blocks = {place: _features(table.values(place, spec)) for place in feature_places(table, spec, [key, *targets])}
    kept = {place: block for place, block in blocks.items() if block is not None}
    warnings = say_features(table, spec, list(kept))
    if unread := table.names(place for place in blocks if place not in kept):
        warnings.append(f"of the nodes, text that does not repeat is not read: {unread}")
    graph = replace(graph, nodes=nodes, x=np.hstack([*kept.values()]) if kept else None, warnings=warnings)
    if not needs_targets:
        return graph
    columns = [table.values(place, spec) for place in targets]
    labelled = np.flatnonzero([any(c.cells[row] in c.distinct for c in columns) for row in range(len(nodes))])
    y, meaning = read_graph_targets([column.only(labelled.tolist()) for column in columns], spec.task)
    return replace(graph, labelled=labelled, y=y, targets=meaning)


def _features(column: Column) -> np.ndarray | None:
    """Its numbers, or a column for each of its words if those repeat."""
    if column.is_numeric:
        return full_numbers(column)[:, None]
    place, words = replace(column, spec=replace(column.spec, positive=None)).classes
    repeats = 0 < len(words) <= min(len(column.cells) / 2, MOST_CATEGORIES)
    return place[:, None] == np.arange(len(words)) if repeats else None
