"""The molecule datasets of OGB (Hu et al. 2020): gzipped CSV files, in a folder or a zip archive."""

from pathlib import Path, PurePosixPath

import numpy as np

from tenfold.core.errors import DataError
from tenfold.core.targets import Targets
from tenfold.data.archive import Archive
from tenfold.data.labels import numeric_targets
from tenfold.data.molecules import ATOM_CATEGORIES, BOND_CATEGORIES, molecular, scaffold_groups
from tenfold.data.numbers import NumberFile, require_rows
from tenfold.data.raw import RawGraphs, Reading, Unlabelled, numbered
from tenfold.data.smiles_table import read_table
from tenfold.data.spec import DatasetSpec

PARTS = {
    name: f"raw/{name}" for name in ("num-node-list", "num-edge-list", "edge", "node-feat", "edge-feat", "graph-label")
}
SPLIT = {name: f"split/scaffold/{name}" for name in ("train", "valid", "test")}
ANCHOR = "raw/num-node-list.csv"


class OGBReader:
    def __init__(self, path: Path, spec: DatasetSpec) -> None:
        self.path, self.spec, self.archive = path, spec, Archive(path)
        by_name = {member.removesuffix(".gz"): member for member in sorted(self.archive.sizes)}
        roots = [name.removesuffix(ANCHOR) for name in by_name if name.endswith(ANCHOR)]
        if len(roots) != 1:
            raise DataError(
                f"{path} must hold one {ANCHOR}.gz, but has {len(roots)}. Name one OGB dataset's folder or zip."
            )
        self.name = PurePosixPath(roots[0]).name or path.stem
        wanted = {part: f"{roots[0]}{name}.csv" for part, name in (PARTS | SPLIT | {"mol": "mapping/mol"}).items()}
        self.members = {part: by_name[name] for part, name in wanted.items() if name in by_name}

    def fingerprint(self) -> str:
        return self.archive.fingerprint(self.members.values())

    def read(self) -> Reading:
        graphs, header = self._read_graphs()
        y, targets = self._read_targets(len(graphs.sizes), header)
        splitting = self._read_split(len(y)) if self.spec.split == "ogb" else {}
        if self.spec.split == "scaffold" and graphs.smiles:
            splitting = {"groups": scaffold_groups(graphs.smiles)}
        return Reading(graphs, y, targets, numbered(len(y)), splitting)

    def read_unlabelled(self) -> Unlabelled:
        graphs, _ = self._read_graphs()
        return Unlabelled(graphs, {"id": numbered(len(graphs.sizes))}, [""] * len(graphs.sizes))

    def _file(self, part: str, *, gaps: bool = False) -> NumberFile:
        if part not in self.members:
            raise DataError(f"{self.path} lacks {(PARTS | SPLIT)[part]}.csv.gz. Get a whole, fresh copy.")
        return NumberFile(self.archive, self.members[part], gaps, None if part == "edge" else self._file("edge"))

    def _read_counts(self, part: str) -> np.ndarray:
        counts = self._file(part).read(np.int64, columns=1)[:, 0]
        self._file(part).refuse_first((counts < 0) | (counts >= 1 << 31), "counts run from 0 to 2³¹. Mend it.")
        return counts

    def _read_indices(self, part: str, categories: tuple[int, ...], rows: int, counted_in: str) -> np.ndarray:
        file = self._file(part)
        values = file.read(np.int64, columns=len(categories))
        require_rows(file, values, rows, f"{counted_in} adds up to")
        file.refuse_first((values < 0) | (values >= categories), f"OGB's features lie below {categories}. Mend it.")
        return values.astype(np.uint8)

    def _read_graphs(self) -> tuple[RawGraphs, list[str]]:
        self.archive.require_within_limit(self.members.values())
        sizes, bonds = self._read_counts("num-node-list"), self._read_counts("num-edge-list")
        require_rows(self._file("num-edge-list"), bonds, len(sizes), "num-node-list has")
        atom_features = self._read_indices("node-feat", ATOM_CATEGORIES, int(sizes.sum()), "num-node-list")
        bond_features = self._read_indices("edge-feat", BOND_CATEGORIES, int(bonds.sum()), "num-edge-list")
        pairs = (file := self._file("edge")).read(np.int64, columns=2)
        require_rows(file, pairs, len(bond_features), "num-edge-list adds up to")
        outside = (pairs < 0) | (pairs >= sizes.repeat(bonds)[:, None])
        file.refuse_first(outside, "this edge leaves its graph. Number each graph's nodes from 0.")
        pairs = (pairs + (sizes.cumsum() - sizes).repeat(bonds)[:, None]).astype(np.int32)
        smiles, header = self._read_mapping(len(sizes))
        return molecular(sizes, pairs, atom_features, bond_features, smiles), header

    def _read_mapping(self, graphs: int) -> tuple[list[str], list[str]]:
        """The SMILES, and the names of the other columns."""
        if "mol" not in self.members:
            return [], []
        table = read_table(self.archive, self.members["mol"], None, only_smiles=True)
        if len(table.rows) != graphs:
            raise DataError(f"{table.where} has {len(table.rows)} rows for {graphs} graphs. Mend or remove it.")
        return table.column(0), [name for name in table.header[1:] if name != "mol_id"]

    def _read_targets(self, graphs: int, names: list[str]) -> tuple[np.ndarray, Targets]:
        y = (file := self._file("graph-label", gaps=True)).read(np.float64)
        require_rows(file, y, graphs, "num-node-list has")
        flags = np.isnan(y) | (y == 0) | (y == 1)
        task = self.spec.task if self.spec.task != "auto" else "binary" if flags.all() else "regression"
        if task != "regression":
            file.refuse_first(~flags, "a label is 0, 1 or empty. Mend it, or set dataset.task=regression.")
        return numeric_targets(y, "regression" if task == "regression" else "binary", names)

    def _read_split(self, graphs: int) -> dict[str, np.ndarray]:
        parts, seen = {}, np.zeros(graphs, bool)
        for part in SPLIT:
            ids = (file := self._file(part)).read(np.int64, columns=1)[:, 0]
            if not len(ids):
                raise DataError(f"{file} is empty. Get a whole, fresh copy.")
            file.refuse_first((ids < 0) | (ids >= graphs), f"graphs are numbered from 0 to {graphs - 1}. Mend it.")
            file.refuse_first(seen[ids] | (np.bincount(ids)[ids] > 1), "the split lists this graph twice. Mend it.")
            parts[part], seen[ids] = np.sort(ids), True
        return parts
