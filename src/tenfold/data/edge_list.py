"""A user's graph: a table of edges between named nodes, and perhaps a table of those nodes."""

import re
from dataclasses import replace

import numpy as np

from tenfold.core.errors import ConfigError, DataError
from tenfold.core.wording import likewise
from tenfold.data.archive import Archive
from tenfold.data.columns import named, other_places
from tenfold.data.download import existing
from tenfold.data.node_table import node_names, with_node_table
from tenfold.data.raw import OneGraph
from tenfold.data.spec import DatasetSpec
from tenfold.data.table import Table, name_of, plain, read_rows, table_in, with_header

# The usual names of an edge's two ends, the likeliest first.
ENDS = [
    [re.compile(rf"({name})([ _].*|(node)?(id)?)") for name in pair]
    for pair in [
        ("source|src", "target|dst|dest|destination"),
        ("from", "to"),
        ("citing", "cited"),
        ("(node|id)[ _]?[1a]", "(node|id)[ _]?[2b]"),
    ]
]
OF_NETWORKX = re.compile(r"\S+ \S+ \{.*\}\s*")  # as `write_edgelist` has it


def read_edge_list(spec: DatasetSpec, *, needs_targets: bool) -> OneGraph:
    if not spec.path:
        raise ConfigError("Which dataset? Set dataset.path=… to a CSV file with an edge in each row.")
    archive = Archive(existing(spec.path, "dataset.path", "a CSV file with an edge in each row"))
    table, places = _edge_table(archive, member := table_in(archive), spec)
    ends = [node_names(table, place, spec) for place in places]
    name, warnings = spec.name or name_of(member), []
    if others := table.names(other_places(table, places)):
        warnings.append(f"the edges join {table.names(places)}, and ignore {others}")
    nodes = {*ends[0], *ends[1]}
    for twice in sorted(node for node in nodes if node.isdecimal() and f"{node}.0" in nodes)[:1]:
        raise DataError(
            f"{table.where} has the nodes {twice!r} and '{twice}.0'. Save its ids as text, or as whole numbers."
        )

    graph = OneGraph(name, sorted(nodes), np.zeros((0, 2), int), None)
    if spec.nodes:
        graph = with_node_table(graph, spec, needs_targets)
    elif unread := [key for key in ("id", "targets", "columns") if getattr(spec, key)]:
        raise ConfigError(f"dataset.{unread[0]} names a column of the table of nodes. Add dataset.nodes=FILE.csv.")
    index = {node: place for place, node in enumerate(graph.nodes)}
    if strangers := [
        (row, end) for row, pair in enumerate(zip(*ends, strict=True)) for end in pair if end not in index
    ]:
        (row, end), more = strangers[0], likewise(len({end for _, end in strangers}) - 1)
        raise DataError(f"{table.line(row)}: the node {end!r}{more} is not in {spec.nodes}. Add it, or mend it.")
    pairs = np.array([[index[end] for end in column] for column in ends], np.int64).T
    return replace(graph, pairs=pairs, warnings=warnings + graph.warnings)


def _edge_table(archive: Archive, member: str, spec: DatasetSpec) -> tuple[Table, list[int]]:
    """With the places of an edge's two ends."""
    if len(ends := named(spec.ends)) not in (0, 2):
        raise ConfigError("dataset.ends names two columns, as in dataset.ends=[person,friend].")
    pairs = [[re.compile(re.escape(plain(end))) for end in ends]] if ends else ENDS

    def pair_in(cells: list[str]) -> list[re.Pattern[str]]:
        return next((pair for pair in pairs if all(any(map(test.fullmatch, cells)) for test in pair)), [])

    archive.require_within_limit([member])
    if OF_NETWORKX.fullmatch(next(archive.lines(member), "")):
        rows = [(n, line.split(maxsplit=2)) for n, line in enumerate(archive.lines(member), start=1) if line.strip()]
        return Table(archive.where(member), " ", ["source", "target", "attributes"], rows), [0, 1]
    table = read_rows(archive, member, lambda cells: spec.header is not False and bool(pair_in(cells)))
    if not (table.header or ends or spec.header):
        return _without_header(table, spec), [0, 1]
    if not (table := with_header(table)).rows:
        raise DataError(f"{table.where} has no edges. Give it a row for each.")
    usual = [table.find("ends", None, test) or 0 for test in pair_in([*map(plain, table.header)])]
    places = [table.place(end) for end in ends] or usual or other_places(table, [])
    if len(set(places)) != 2:
        raise ConfigError(
            f"Which two columns are the ends? {table.where} has {table.names(places)}. Add dataset.ends=[…]."
        )
    return table, places


def _without_header(table: Table, spec: DatasetSpec) -> Table:
    """The first row is taken for an edge if it looks like the others."""
    first, later = ({c.strip() for _, cells in rows for c in cells[:2]} for rows in (table.rows[:1], table.rows[1:]))
    if spec.header is None and not (first & later or all(map(str.isdecimal, first | later))):
        raise DataError(
            f"{table.line(0)} ({table.separator.join(table.rows[0][1])[:60]!r}) may be a header or an edge. "
            "Add dataset.header=true or dataset.header=false."
        )
    width = max(2, *(len(cells) for _, cells in table.rows))
    return replace(table, header=[f"column {number}" for number in range(1, width + 1)])
