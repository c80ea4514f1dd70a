"""A user's graph: a table of edges between named nodes, and perhaps a table of those nodes."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np

from tenfold.core.errors import ConfigError, DataError
from tenfold.core.wording import count, some
from tenfold.data.archive import Archive
from tenfold.data.columns import feature_places, full_numbers, named, other_places, target_places
from tenfold.data.download import existing
from tenfold.data.labels import Column, read_graph_targets
from tenfold.data.raw import OneGraph
from tenfold.data.spec import DatasetSpec
from tenfold.data.table import Table, name_of, plain, read_rows, table_in, with_header

SOURCE = re.compile(r"(source|src|from|citing)([ _]?(node)?[ _]?(id)?)|(node|id)[ _]?[1a]")
TARGET = re.compile(r"(target|dst|dest(ination)?|to|cited)([ _]?(node)?[ _]?(id)?)|(node|id)[ _]?[2b]")
NODE = re.compile(r"id|(node|vertex)([ _]?(id|name))?")
MOST_CATEGORIES = 1000


def read_edge_list(spec: DatasetSpec, *, needs_targets: bool) -> OneGraph:
    if not spec.path:
        raise ConfigError("Which dataset? Set dataset.path=… to a CSV file with an edge in each row.")
    archive = Archive(existing(spec.path, "dataset.path", "a CSV file with an edge in each row"))
    table, places = _edge_table(archive, member := table_in(archive), spec)
    ends = [_names(table, place, spec) for place in places]
    name, warnings = spec.name or name_of(member), []
    if others := [repr(table.header[place]) for place in other_places(table, places)]:
        warnings.append(f"of the edges, {some(others)} is not read, as graphs are made simple")

    graph = OneGraph(name, sorted({*ends[0], *ends[1]}), np.zeros((0, 2), int), None)
    if spec.nodes:
        graph = _with_node_table(graph, spec, needs_targets)
    elif unread := [key for key in ("id", "targets", "columns") if getattr(spec, key)]:
        raise ConfigError(f"dataset.{unread[0]} names a column of the table of nodes. Add dataset.nodes=FILE.csv.")
    index = {node: place for place, node in enumerate(graph.nodes)}
    if strangers := [
        (row, end) for row, pair in enumerate(zip(*ends, strict=True)) for end in pair if end not in index
    ]:
        (row, end), more = strangers[0], len({end for _, end in strangers}) - 1
        likewise = f", like {count(more, 'other')}," * (more > 0)
        raise DataError(f"{table.line(row)}: the node {end!r}{likewise} is not in {spec.nodes}. Add it, or mend it.")
    pairs = np.array([[index[end] for end in column] for column in ends], np.int64).T
    return replace(graph, pairs=pairs, warnings=warnings + graph.warnings)


def _edge_table(archive: Archive, member: str, spec: DatasetSpec) -> tuple[Table, list[int]]:
    """With the places of an edge's two ends."""
    if len(ends := named(spec.ends)) not in (0, 2):
        raise ConfigError("dataset.ends names two columns, as in dataset.ends=[person,friend].")
    tests = [re.compile(re.escape(plain(end))) for end in ends] or [SOURCE, TARGET]

    def is_header(cells: list[str]) -> bool:
        return spec.header is not False and all(any(map(test.fullmatch, cells)) for test in tests)

    table = read_rows(archive, member, is_header)
    if not table.header and (ends or spec.header):
        table = with_header(table)
    elif not table.header:
        width = max(2, *(len(cells) for _, cells in table.rows))
        table = replace(table, header=[f"column {number}" for number in range(1, width + 1)])
        first, later = (
            {cell.strip() for _, cells in rows for cell in cells[:2]} for rows in (table.rows[:1], table.rows[1:])
        )
        if spec.header is None and not (first & later or all(map(str.isdecimal, first))):
            raise DataError(
                f"{table.line(0)} ({table.separator.join(table.rows[0][1])[:60]!r}) may be a header or an edge. "
                "Add dataset.header=true or dataset.header=false."
            )
    if not table.rows:
        raise DataError(f"{table.where} has no edges. Give it a row for each.")
    found = [table.find(end, test) for end, test in zip(ends or ["", ""], tests, strict=True)]
    places = [place for place in found if place is not None]
    places = places if len(places) == 2 else other_places(table, [])[:2]
    if len(set(places)) < 2:
        raise DataError(f"{table.where} needs two columns, for the two ends of each edge. Check its separators.")
    return table, places


def _names(table: Table, place: int, spec: DatasetSpec) -> list[str]:
    """As written, but that an accent may be typed in either of its two ways."""
    column = table.values(place, spec)
    if empty := [row for row, cell in enumerate(column.cells) if not cell]:
        column.refuse(empty, "names no node. Fill it in, or remove the row.")
    return [unicodedata.normalize("NFC", cell) for cell in column.cells]


def _with_node_table(graph: OneGraph, spec: DatasetSpec, needs_targets: bool) -> OneGraph:
    archive = Archive(existing(str(spec.nodes), "dataset.nodes", "a CSV file with a node in each row"))
    test = re.compile(re.escape(plain(spec.id))) if spec.id else NODE
    table = with_header(read_rows(archive, table_in(archive), lambda cells: any(map(test.fullmatch, cells))))
    if (key := table.find(spec.id, NODE)) is None:
        key = [*other_places(table, []), 0][0]
        key = (
            0 if len(set(table.column(0)) & set(graph.nodes)) > len(set(table.column(key)) & set(graph.nodes)) else key
        )
    nodes = _names(table, key, spec)
    for node in (node for node, times in Counter(nodes).items() if times > 1):
        again = nodes.index(node, nodes.index(node) + 1)
        raise DataError(f"{table.line(again)}: the node {node!r} is listed twice. Remove either row.")

    targets = target_places(table, spec, [key], required=needs_targets)
    columns = [table.values(place, spec) for place in feature_places(table, spec, [key, *targets])]
    blocks = {column.name: _features(column) for column in columns}
    unread = [repr(name) for name, block in blocks.items() if block is None]
    kept = [block for block in blocks.values() if block is not None]
    warnings = [f"of the nodes, {some(unread)} is not read, as it is neither numbers nor categories"] * bool(unread)
    graph = replace(graph, nodes=nodes, x=np.hstack(kept) if kept else None, warnings=warnings)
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
