"""A table with a SMILES and its targets in each row."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import compress
from pathlib import Path

import numpy as np

from tenfold.core.chemistry import rdkit
from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError, DataError
from tenfold.core.targets import Targets
from tenfold.core.wording import count, some
from tenfold.data.archive import Archive
from tenfold.data.columns import named_targets
from tenfold.data.labels import infer_kind, read_targets, without_gaps
from tenfold.data.molecules import numbered_groups, read_molecules, scaffold_groups
from tenfold.data.raw import Reading, Unlabelled, numbered
from tenfold.data.smiles_table import read_table
from tenfold.data.spec import DatasetSpec
from tenfold.data.table import Table, name_of, plain, table_in
from tenfold.data.values import BOUND, Column

ID_NAMES = re.compile(r"(.*[ _.-])?(c?id|name|num(ber)?|no\.?|index|idx|iupac)|compound|unnamed: \d+|#|")
REJECTED = "RDKit rejects the SMILES"


class SmilesReader:
    def __init__(self, path: Path, spec: DatasetSpec) -> None:
        self.path, self.spec, self.archive = path, spec, Archive(path)
        self.member = table_in(self.archive)
        self.name = name_of(self.member)

    def fingerprint(self) -> str:
        rdkit()
        return digest(self.archive.fingerprint([self.member]), version("rdkit"))

    def read(self) -> Reading:
        table = read_table(self.archive, self.member, self.spec.smiles)
        named = {key: table.place(name) for key in ("id", "group", "date") if (name := getattr(self.spec, key))}
        places = self._target_places(table, {table.smiles, *named.values()})

        labelled = np.any([self._has_value(table.values(place, self.spec)) for place in places], axis=0).reshape(-1)
        left_out = {"no target has a value": _lines(table, ~labelled)}
        table = table.keep(labelled)
        graphs, accepted = read_molecules(table.column(table.smiles))
        left_out[REJECTED] = _lines(table, ~accepted)
        if not (table := table.keep(accepted)).rows:
            raise DataError(f"{table.where} has no row with both a valid SMILES and a target. Check dataset.smiles.")

        columns = [table.values(place, self.spec) for place in places]
        y, targets = read_targets(columns, infer_kind(columns) if self.spec.task == "auto" else self.spec.task)
        return Reading(
            graphs,
            without_gaps(y, targets),
            targets,
            self._ids(table),
            self._splitting(table, named, graphs.smiles),
            {reason: lines for reason, lines in left_out.items() if lines},
            self._warnings(columns, targets, graphs.smiles),
        )

    def read_unlabelled(self) -> Unlabelled:
        table = read_table(self.archive, self.member, self.spec.smiles, header_optional=not self.spec.smiles)
        return from_smiles(table.column(table.smiles), self._ids(table, distinct=False))

    def _has_value(self, column: Column) -> list[bool]:
        gaps = self.spec.censored == "missing"
        return [cell in column.distinct and not (gaps and BOUND.match(column.distinct[cell])) for cell in column.cells]

    def _target_places(self, table: Table, taken: set[int]) -> list[int]:
        """Those named; or else the one column that can be a target, or all of them if each is 0 or 1."""
        free = [place for place in range(len(table.header)) if place not in taken]
        if self.spec.targets:
            return named_targets(table, self.spec, free)
        columns = {place: table.values(place, self.spec) for place in free}
        possible = {
            place: column
            for place, column in columns.items()
            if len(column.distinct) > 1
            and not ID_NAMES.fullmatch(plain(column.name))
            and (column.is_numeric or len(column.distinct) < len(column.cells) / 2)
        }
        flags = all(set(column.distinct.values()) <= {"0", "1", "0.0", "1.0"} for column in possible.values())
        if len(possible) == 1 or (possible and flags):
            return list(possible)
        choices = some((repr(column.name) for column in (possible or columns).values()), 12) or "no other column"
        raise ConfigError(f"Which column is to be predicted? {table.where} has {choices}. Add dataset.targets=COLUMN.")

    def _ids(self, table: Table, *, distinct: bool = True) -> list[str]:
        """From the column named, or the first that looks like names, or else the line numbers."""
        names = [plain(name) for name in table.header]
        likely = [place for place, name in enumerate(names) if name and ID_NAMES.fullmatch(name)]
        if self.spec.id and plain(self.spec.id) in names:
            return table.column(table.place(self.spec.id))
        for ids in map(table.column, likely):
            if (all(ids) and len(set(ids)) == len(ids)) if distinct else any(ids):
                return ids
        return [f"line {line}" for line, _ in table.rows]

    def _splitting(self, table: Table, named: dict[str, int], smiles: Sequence[str]) -> dict[str, np.ndarray]:
        if self.spec.split not in ("group", "date"):
            return {"groups": scaffold_groups(smiles)} if self.spec.split == "scaffold" else {}
        column = table.values(named[self.spec.split], self.spec)
        if empty := [row for row, cell in enumerate(column.cells) if not cell]:
            column.refuse(empty, f"is empty. Give each molecule its {self.spec.split}, or remove the row.")
        if self.spec.split == "group":
            return {"groups": numbered_groups([plain(cell) for cell in column.cells])}
        times = {cell: _time(cell, self.spec.date_format) for cell in set(column.cells)}
        if bad := [row for row, cell in enumerate(column.cells) if times[cell] is None]:
            form = self.spec.date_format or "2024-01-31"
            column.refuse(bad, f"is not a date like {form}. Give the format, as in dataset.date_format=%d/%m/%Y.")
        return {"times": np.unique(np.array([times[cell] for cell in column.cells], float), return_inverse=True)[1]}

    def _warnings(self, columns: Sequence[Column], targets: Targets, smiles: Sequence[str]) -> list[str]:
        found = []
        if bounds := sum(len(column.rows_with(BOUND.match)) for column in columns if column.is_numeric):
            found.append(f"{count(bounds, 'value')} like >10000, taken as {self.spec.censored}")
        if (repeats := sum(n - 1 for n in Counter(smiles).values())) and self.spec.split != "scaffold":
            found.append(f"{count(repeats, 'row')} with a SMILES seen before, which may be tested after being learned")
        found += [
            f"{column.classes[1][1]!r} is taken as the positive class of {column.name!r}; dataset.positive= chooses"
            for column in columns
            if targets.kind == "binary" and column.positive_is_a_guess
        ]
        if targets.kind == "classification" and self.spec.task == "auto" and columns[0].is_numeric:
            found.append(
                "the target's few whole numbers are taken as classes; if they measure, add dataset.task=regression"
            )
        return found


def from_smiles(smiles: list[str], ids: list[str] | None = None) -> Unlabelled:
    graphs, accepted = read_molecules([text.strip() for text in smiles])
    problems = ["" if ok else REJECTED for ok in accepted]
    return Unlabelled(graphs, {"id": ids or numbered(len(smiles)), "smiles": smiles}, problems)


def _time(text: str, form: str | None) -> float | None:
    """Year first, unless there is a format: 01/02/2024 could be either of two days."""
    if not form and (found := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", text)):
        text = "-".join(part.zfill(2) for part in found.groups("1"))
    try:
        moment = datetime.strptime(text, form) if form else datetime.fromisoformat(text)
    except (ValueError, re.error):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _lines(table: Table, chosen: np.ndarray) -> list[int]:
    return [line for line, _ in compress(table.rows, chosen)]
