"""A table as people save it: any of a few separators, perhaps a title, and headers in any case."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress, islice, takewhile
from pathlib import PurePosixPath
from typing import Self

from tenfold.core.errors import ConfigError, DataError, unknown
from tenfold.core.wording import some
from tenfold.data.archive import Archive
from tenfold.data.spec import DatasetSpec
from tenfold.data.values import Column

SEPARATORS = (",", ";", "\t", "|")
SUFFIXES = {".csv", ".tsv", ".txt", ".smi", ".smiles", ".tab"}
COMMENT = re.compile(r"[#%][ \n]")  # but not a name like #python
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

    def find(self, key: str, name: str | None, *usual: re.Pattern[str]) -> int | None:
        """The place of the column that the config's `key` names, or else of the one with the likeliest `usual` name."""
        if name:
            return self.place(name)
        for test in usual:
            if len(places := [place for place, cell in enumerate(self.header) if test.fullmatch(plain(cell))]) > 1:
                raise ConfigError(f"{self.where} has {self.names(places)}. Choose one with dataset.{key}=COLUMN.")
            if places:
                return places[0]
        return None

    def names(self, places: Iterable[int]) -> str:
        return some((repr(self.header[place]) for place in places), 12)

    def line(self, row: int) -> str:
        return f"{self.where}, line {self.rows[row][0]}"

    def values(self, place: int, spec: DatasetSpec) -> Column:
        return Column(self.header[place], self.column(place), self.line, spec, self.separator)

    def keep(self, chosen: Iterable[object]) -> Self:
        return replace(self, rows=list(compress(self.rows, chosen)))


def table_in(archive: Archive) -> str:
    names = list(archive.sizes)
    if archive.path.suffix.lower() in (".xlsx", ".xls", ".ods", ".sdf", ".parquet"):
        raise DataError(f"{archive.path} is not a CSV file. Save it as CSV (UTF-8).")
    if archive.zipped or archive.path.is_dir():
        names = [name for name in names if PurePosixPath(name.lower().removesuffix(".gz")).suffix in SUFFIXES]
        names = [name for name in names if not name.lower().endswith(".txt")] or names
    if len(names) != 1:
        raise DataError(f"{archive.path} must hold one table, but has {some(names) or 'none'}. Name a CSV file.")
    return names[0]


def name_of(member: str) -> str:
    file = PurePosixPath(re.sub(r"(?i)\.gz$", "", member))
    return file.stem if file.suffix.lower() in SUFFIXES else file.name


def read_rows(archive: Archive, member: str, is_header: Callable[[list[str]], bool]) -> Table:
    """All below the first row that `is_header`, which sees plain names. Without one, the header is empty."""
    archive.require_within_limit([member])
    separator, where = _separator(archive, member), archive.where(member)
    rows = list(islice(_without_comments(archive, member, separator), MOST_ROWS + TITLE_LINES + 1))
    for above, (_, cells) in enumerate(rows[:TITLE_LINES]):
        if is_header([plain(cell) for cell in cells]):
            require_fitting(where, separator, cells, rows[above + 1 :])
            return Table(where, separator, [cell.strip() for cell in cells], rows[above + 1 :])
    if not rows:
        raise DataError(f"{where} is empty. Name a file that has rows.")
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    require_fitting(where, separator, [""] * width, rows, "the other rows have")
    return Table(where, separator, [], rows)


def naming(name: str | None, *usual: re.Pattern[str]) -> Callable[[list[str]], bool]:
    """Tells a header by the column that the config names, or else by one of the `usual` names."""
    return lambda cells: plain(name) in cells if name else any(test.fullmatch(c) for test in usual for c in cells)


def with_header(table: Table) -> Table:
    """If none was recognised, the first row that is about as full as any: those above it are a title."""
    if table.header:
        return table
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in table.rows[:TITLE_LINES]]
    first = next(row for row, count in enumerate(filled) if count >= max(max(filled) - 1, min(max(filled), 2)))
    return replace(table, header=[cell.strip() for cell in table.rows[first][1]], rows=table.rows[first + 1 :])


def require_fitting(where: str, separator: str, header: list[str], rows: list[Row], of: str = "the header has") -> None:
    if len(rows) > MOST_ROWS:
        raise DataError(f"{where} has over {MOST_ROWS:,} rows, which is the limit. Use a part of it.")
    for line, cells in rows:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise DataError(
                f"{where}, line {line} has {len(cells)} fields, but {of} {len(header)}. "
                f"Put quotes around a value that holds {separator!r}, such as a number with a decimal comma."
            )


def _separator(archive: Archive, member: str) -> str:
    """That which splits most rows alike. Commas and spaces come last, as values may hold them."""

    def alike(separator: str) -> float:
        rows = list(islice(_without_comments(archive, member, separator, strict=False), 4 * TITLE_LINES))
        return max(Counter(len(cells) for _, cells in rows if len(cells) > 1).values(), default=0) / (len(rows) or 1)

    shares = {separator: alike(separator) for separator in ("\t", ";", "|", ",")}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= 0.5 or alike(" ") <= shares[best] else " "


def _without_comments(archive: Archive, member: str, separator: str, *, strict: bool = True) -> Iterator[Row]:
    """Only the first lines can be comments."""
    comments = sum(1 for _ in takewhile(COMMENT.match, archive.lines(member)))
    return (row for row in split_rows(archive, member, separator, strict=strict) if row[0] > comments)


def split_rows(archive: Archive, member: str, separator: str, *, strict: bool = True) -> Iterator[Row]:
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
