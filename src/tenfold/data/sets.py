"""Sets of vectors, such as point clouds: a table with an element in each row, or a file for each set."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tenfold.core.errors import ConfigError, DataError, one_line
from tenfold.core.wording import some
from tenfold.data.columns import feature_places, full_numbers, other_places, say_features, target_places
from tenfold.data.labelled_files import FilesOrTable
from tenfold.data.labels import read_graph_targets
from tenfold.data.raw import RawGraphs, Reading, numbered
from tenfold.data.table import Table, naming, plain, read_rows, with_header
from tenfold.data.values import Column

SET = re.compile(r"(set|cloud|bag|object|shape|sample)([ _]?(id|name))?"), re.compile("id")


class SetsReader(FilesOrTable):
    suffixes = (".csv", ".tsv", ".txt", ".xyz", ".pts", ".npy")

    def read(self) -> Reading:
        ids, labels, sets = self._from_files() if self.classes else self._from_table()
        if len(x := np.concatenate(sets).astype(np.float32)) == len(sets):
            raise DataError(f"Each set in {self.path} has just one element. Name the sets' column with dataset.id=….")
        same = np.unique(x, axis=0, return_inverse=True)[1].reshape(-1, 1)  # so that equal sets are twins
        graphs = RawGraphs(np.array([len(each) for each in sets]), np.zeros((0, 2), np.int64), same, x)
        return Reading(graphs, *read_graph_targets(labels, self.spec.task), ids, warnings=self.warnings)

    def _from_files(self) -> tuple[list[str], list[Column], list[np.ndarray]]:
        self.archive.require_within_limit(self.members)
        sets: list[np.ndarray] = []
        headers: dict[str, str] = {}  # each with a file that has it
        for member in self.members:
            header, found = ("", self._array(member)) if member.lower().endswith(".npy") else self._text(member)
            sets.append(found)
            headers |= {header: member} if header else {}
            where = f"The set {member!r} in {self.path}"
            if not found.size:
                raise DataError(f"{where} is empty. Give it an element, or remove it.")
            if found.shape[1] != sets[0].shape[1]:
                first = f"{self.members[0]!r} has {sets[0].shape[1]}"
                raise DataError(
                    f"{where} has {found.shape[1]} numbers for each element, but {first}. Give all the same."
                )
            if len(headers) > 1:
                raise DataError(
                    f"{where} has the columns {header}, but others have {next(iter(headers))}. Give all the same."
                )
        return self.members, self.folder_labels(), sets

    def _array(self, member: str) -> np.ndarray:
        try:
            with self.archive.open(member) as stream, np.errstate(over="ignore"):
                found = np.lib.format.read_array(stream, allow_pickle=False).astype(np.float32)
            if found.size and (found.ndim != 2 or not np.isfinite(found).all()):
                raise ValueError("it is not [elements, d] of finite numbers")
        except (ValueError, TypeError) as error:
            raise DataError(f"Cannot read {self.archive.where(member)} ({one_line(error)}). Save it again.") from error
        return found

    def _text(self, member: str) -> tuple[str, np.ndarray]:
        """Its header, if it has one, and its vectors."""
        if not any(line.strip() for line in self.archive.lines(member)):
            return "", np.zeros(0)
        table = read_rows(self.archive, member, _is_header)
        if table.header:
            places = other_places(table, [])
            return ",".join(plain(table.header[place]) for place in places), self._vectors(table, places)
        first, *others = ([cell.strip() for cell in cells if cell.strip()] for _, cells in table.rows)
        width = max(map(len, [first, *others]))
        is_count = width > 1 and first == [str(len(others))]  # as a .pts file starts
        is_of_pandas = first == numbered(width) and not all(cell.isdecimal() for cells in others for cell in cells)
        header, rows = [f"column {number}" for number in numbered(width, 1)], table.rows[is_count or is_of_pandas :]
        return "", self._vectors(replace(table, header=header, rows=rows), range(width))

    def _from_table(self) -> tuple[list[str], list[Column], list[np.ndarray]]:
        spec = self.spec
        table = with_header(read_rows(self.archive, self.members[0], naming(spec.id, *SET)))
        if (key := table.find("id", spec.id, *SET)) is None:
            raise ConfigError(f"Which column names the set? {table.where} has {some(table.header)}. Add dataset.id=….")
        targets = target_places(table, spec, [key])
        if not (places := feature_places(table, spec, [key, *targets])) or not table.rows:
            raise DataError(f"{table.where} holds no vectors. Give each row a set, its label and some numbers.")

        rows: dict[str, list[int]] = {}
        for row, (name, *cells) in enumerate(zip(*map(table.column, [key, *places]), strict=True)):
            if not name or not any(cells):
                problem = f"the set {name!r} has an empty element" if name else "no set is named"
                raise DataError(f"{table.line(row)}: {problem}. Fill in the row, or remove it.")
            rows.setdefault(name, []).append(row)
        x, self.warnings = self._vectors(table, places), say_features(table, spec, places)
        return (
            list(rows),
            [_of_sets(table.values(place, spec), rows) for place in targets],
            [x[r] for r in rows.values()],
        )

    def _vectors(self, table: Table, places: Sequence[int]) -> np.ndarray:
        return np.column_stack([full_numbers(table.values(place, self.spec)) for place in places])


def _is_header(cells: list[str]) -> bool:
    """Several names, or with pandas' row numbers first a blank."""
    names = [cell for cell in cells if re.match(r"\W*[^\W\d]", cell) and cell.lstrip("-") not in ("nan", "na", "inf")]
    return len(names) == len([*filter(None, cells)]) > 1 or (not cells[0] and cells[1:] == numbered(len(cells) - 1))


def _of_sets(column: Column, rows: dict[str, list[int]]) -> Column:
    """A set's label stands in each of its rows, or in only some."""
    chosen = []
    for name, own in rows.items():
        filled = [row for row in own if column.cells[row]] or own[:1]
        if others := [row for row in filled if plain(column.cells[row]) != plain(column.cells[filled[0]])]:
            column.refuse(others, f"differs from the first label of the set {name!r}. Give a set one label.")
        chosen.append(filled[0])
    return column.only(chosen)
