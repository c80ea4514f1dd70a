"""A table of molecules as people save it: any of four separators, perhaps a title, and headers in any case."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath

from tenfold.core.errors import ConfigError, DataError, unknown
from tenfold.core.wording import some
from tenfold.data.archive import Archive

SEPARATORS = (",", ";", "\t", "|")
SUFFIXES = {".csv", ".tsv", ".txt", ".smi", ".smiles", ".tab"}
USUAL_NAMES = re.compile(r"((canonical|isomeric|standard(ized)?)[ _-]?)?smiles?|smi")
LOOSE_NAMES = re.compile(r".*smiles.*|mol(ecule)?|structure")
TITLE_LINES = 50
MOST_ROWS = 5_000_000

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


def plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


@dataclass(frozen=True)
class Table:
    where: str
    separator: str
    header: list[str]
    smiles: int  # that column's place
    rows: list[Row]

    def place(self, name: str) -> int:
        """Of the column that a config names."""
        for tidy in (str.strip, plain):
            if len(places := [place for place, cell in enumerate(self.header) if tidy(cell) == tidy(name)]) > 1:
                raise DataError(f"{self.where} has {len(places)} columns named {name!r}. Rename all but one.")
            if places:
                return places[0]
        raise ConfigError(f"{self.where}: {unknown('column', name, self.header[:40])}")

    def column(self, place: int) -> list[str]:
        return [cells[place].strip() if place < len(cells) else "" for _, cells in self.rows]


def table_in(archive: Archive) -> str:
    names = list(archive.sizes)
    if archive.path.suffix.lower() in (".xlsx", ".xls", ".ods", ".sdf", ".parquet"):
        raise DataError(f"{archive.path} is not a CSV file. Save it as CSV (UTF-8), with a column of SMILES.")
    if archive.zipped or archive.path.is_dir():
        names = [name for name in names if PurePosixPath(name.lower().removesuffix(".gz")).suffix in SUFFIXES]
        names = [name for name in names if not name.lower().endswith(".txt")] or names
    if len(names) != 1:
        raise DataError(f"{archive.path} must hold one table, but has {some(names) or 'none'}. Name a CSV file.")
    return names[0]


def read_table(
    archive: Archive, member: str, smiles: str | None, *, header_optional: bool = False, only_smiles: bool = False
) -> Table:
    """The header is the first row that names the SMILES column, under the separator that fits the rows below.

    With `only_smiles`, that column comes first in the header, and the rows hold no other.
    """
    archive.require_within_limit([member])
    where, found = archive.where(member), []
    tests = [re.compile(re.escape(plain(smiles)))] if smiles else [USUAL_NAMES, LOOSE_NAMES]
    for separator in SEPARATORS:
        rows = list(islice(_rows(archive, member, separator, strict=False), TITLE_LINES))
        for above, (_, cells) in enumerate(rows):
            for rank, test in enumerate(tests):
                if places := [place for place, cell in enumerate(cells) if test.fullmatch(plain(cell))]:
                    named = sum(bool(cell.strip()) for cell in cells)
                    fitting = sum(named <= len(below) <= len(cells) + 1 for _, below in rows[above + 1 :])
                    found.append(((named > 1, -rank, fitting, -above), separator, above, cells, places))
    if not found:
        return _without_header(archive, member, smiles, header_optional)

    _, separator, above, header, places = max(found, key=lambda each: each[0])
    if len(places) > 1:
        names = some(repr(header[place]) for place in places)
        raise ConfigError(f"{where} has several columns of SMILES ({names}). Name one with dataset.smiles=COLUMN.")
    below = islice(_rows(archive, member, separator), above + 1, above + 2 + MOST_ROWS)
    if only_smiles:
        rows = [(line, cells[places[0] : places[0] + 1]) for line, cells in below]
        return Table(where, separator, [header.pop(places[0]), *header], 0, rows)
    rows = list(below)
    if len(rows) > MOST_ROWS:
        raise DataError(f"{where} has over {MOST_ROWS:,} rows, which is the limit. Use a part of it.")
    for line, cells in rows:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise DataError(
                f"{where}, line {line} has {len(cells)} fields, but the header has {len(header)}. "
                f"Put quotes around a value that holds {separator!r}, such as a number with a decimal comma."
            )
    return Table(where, separator, [cell.strip() for cell in header], places[0], rows)


def _without_header(archive: Archive, member: str, smiles: str | None, allowed: bool) -> Table:
    """A SMILES on each line, and perhaps a name after it."""
    where, lines = archive.where(member), enumerate(archive.lines(member), start=1)
    rows = [(number, line.strip().split(maxsplit=1)) for number, line in islice(lines, MOST_ROWS) if line.strip()]
    first = " ".join(rows[0][1]) if rows else ""
    if allowed and rows and not re.search("[,;]", rows[0][1][0]):
        return Table(where, "\t", ["smiles", "name"][: max(len(cells) for _, cells in rows)], 0, rows)
    start = f"Its first line is {first[:80]!r}" if rows else "It is empty"
    raise DataError(
        f"{where} has no column named {smiles or 'smiles'!r}. {start}. "
        "Give it a header, or name the column with dataset.smiles=COLUMN."
    )


def _rows(archive: Archive, member: str, separator: str, *, strict: bool = True) -> Iterator[Row]:
    """Without the blank ones."""
    reader, line = csv.reader(archive.lines(member), delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            if strict and reader.line_num > line and cells[-1].endswith("\n"):
                raise csv.Error("a quote is never closed")
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise DataError(f"{archive.where(member)}, line {line}: {error}. Check the quotes there.") from error
