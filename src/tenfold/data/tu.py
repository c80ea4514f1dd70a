"""The TU format (Morris et al. 2020): comma-separated text files, in a folder or a zip archive."""

from itertools import islice
from pathlib import Path, PurePosixPath

import numpy as np

from tenfold.core.errors import DataError
from tenfold.core.targets import Targets
from tenfold.data.archive import Archive
from tenfold.data.labels import read_graph_targets, unnamed
from tenfold.data.numbers import NumberFile, require_rows
from tenfold.data.raw import RawGraphs, Reading, Unlabelled, numbered
from tenfold.data.spec import DatasetSpec
from tenfold.data.values import Column

PARTS = (
    "A",
    "graph_indicator",
    *(f"{of}_{what}" for of in ("graph", "node", "edge") for what in ("labels", "attributes")),
)


class TUReader:
    """Finds the files of one dataset wherever in the folder or archive they lie."""

    def __init__(self, path: Path, spec: DatasetSpec) -> None:
        self.path, self.spec, self.archive = path, spec, Archive(path)
        by_name = {member.lower(): member for member in self.archive.sizes}
        stems = sorted(member[: -len("_A.txt")] for lower, member in by_name.items() if lower.endswith("_a.txt"))
        stems = [stem for stem in stems if PurePosixPath(stem).name.lower() == str(spec.name).lower()] or stems
        if not stems or not (path.is_dir() or self.archive.zipped):
            raise DataError(
                f"{path} is no folder or zip archive with NAME_A.txt, the edge list of a TU dataset. Check the path."
            )
        if len(stems) > 1:
            raise DataError(f"{path} holds several datasets ({', '.join(stems)}). Point dataset.path at one of them.")

        self.name = PurePosixPath(stems[0]).name
        wanted = {part: f"{stems[0]}_{part}.txt".lower() for part in PARTS}
        edges = NumberFile(self.archive, by_name[wanted["A"]])
        self.files = {p: NumberFile(self.archive, by_name[f], sibling=edges) for p, f in wanted.items() if f in by_name}
        self.files["A"] = edges
        self._require("graph_indicator")

    def fingerprint(self) -> str:
        return self.archive.fingerprint(file.member for file in self.files.values())

    def read(self) -> Reading:
        self.archive.require_within_limit(file.member for file in self.files.values())
        file, y, targets = self._read_targets()
        graph = self._read_indicator(len(y), f"one per line of {PurePosixPath(file.member).name}")
        warnings = []
        if (last := graph.max(initial=-1) + 1) < len(y):
            # A stray line would shift every label, so only a dataset with other empty graphs may end in some.
            if len(np.unique(graph)) == last:
                file.refuse(
                    last,
                    f"the file has {len(y)} labels, but the graph indicator ends at graph {last}. "
                    "Give one label per graph, with no header, and end on a graph that has nodes.",
                )
            warnings.append(f"the graph indicator ends at graph {last} of {len(y)}, so the rest have no nodes")
        return Reading(self._read_graphs(graph, len(y)), y, targets, numbered(len(y), 1), warnings=warnings)

    def read_unlabelled(self) -> Unlabelled:
        self.archive.require_within_limit(file.member for file in self.files.values())
        labels = self.files.get("graph_labels") or self.files.get("graph_attributes")
        most = sum(1 for _ in (labels or self.files["graph_indicator"]).rows())
        graph = self._read_indicator(most, "in order")
        count = most if labels else int(graph.max(initial=-1)) + 1
        return Unlabelled(self._read_graphs(graph, count), {"id": numbered(count, 1)}, [""] * count)

    def _require(self, part: str) -> None:
        if part not in self.files:
            raise DataError(f"{self.path} lacks {self.name}_{part}.txt. Add it.")

    def _read_targets(self) -> tuple[NumberFile, np.ndarray, Targets]:
        task = self.spec.task
        if "graph_attributes" in self.files and (task == "regression" or "graph_labels" not in self.files):
            file, task = self.files["graph_attributes"], "regression" if task == "auto" else task
        else:
            self._require("graph_labels")
            file = self.files["graph_labels"]
        separator = file.separator()
        rows = [[cell.strip().strip('"') for cell in line.split(separator)] for _, line in file.rows()]
        if not rows:
            raise DataError(f"{file} is empty. Give each graph its target.")
        file.refuse_first(
            np.array([len(row) != len(rows[0]) for row in rows]),
            f"expected {len(rows[0])} values, as on the first line. Mend it.",
        )

        def where(row: int) -> str:
            return f"{file}, line {next(islice(file.rows(), row, None))[0]}"

        names = unnamed(len(rows[0]))
        decimal = "comma" if any("," in cell for row in rows for cell in row) else "point"
        cells = zip(*rows, strict=True)
        columns = [Column(*each, where, self.spec, decimal=decimal) for each in zip(names, cells, strict=True)]
        for column in columns:
            if gaps := [row for row, cell in enumerate(column.cells) if cell not in column.distinct]:
                column.refuse(gaps, "is no value. Give each graph its target, or leave the graph out.")
        return file, *read_graph_targets(columns, task)

    def _read_indicator(self, graphs: int, because: str) -> np.ndarray:
        file = self.files["graph_indicator"]
        graph = file.read(np.int64, columns=1)[:, 0] - 1
        file.refuse_first(
            (graph < 0) | (graph >= graphs), f"graph ids run from 1 to {graphs}, {because}. Mend either file."
        )
        return graph

    def _read_graphs(self, graph: np.ndarray, count: int) -> RawGraphs:
        edges = self.files["A"]
        pairs = edges.read(np.int64, columns=2) - 1
        edges.refuse_first(
            (pairs < 0) | (pairs >= len(graph)),
            f"node ids run from 1 to {len(graph)}, one per line of the graph indicator. Mend either.",
        )
        edges.refuse_first(
            graph[pairs[:, 0]] != graph[pairs[:, 1]],
            "this edge joins two different graphs. Number the nodes across the whole dataset.",
        )
        order = np.argsort(graph, kind="stable")

        def optional(part: str, dtype: type) -> np.ndarray | None:
            if part not in self.files:
                return None
            values, of_nodes = self.files[part].read(dtype), part.startswith("node")
            like, rows = ("graph_indicator", len(graph)) if of_nodes else ("A", len(pairs))
            require_rows(self.files[part], values, rows, f"{self.name}_{like}.txt has")
            return values[order] if of_nodes else values

        return RawGraphs(
            sizes=np.bincount(graph, minlength=count),
            pairs=np.argsort(order).astype(np.int32)[pairs],
            node_labels=optional("node_labels", np.int64),
            node_attributes=optional("node_attributes", np.float32),
            edge_labels=optional("edge_labels", np.int64),
            edge_attributes=optional("edge_attributes", np.float32),
        )
