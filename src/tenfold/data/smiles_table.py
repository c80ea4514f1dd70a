"""Finding the header of a table of molecules, by its column of SMILES.

`read_rows` picks the separator before the header, so it would split a lone column "Canonical SMILES" at its space.
"""

import re
from dataclasses import dataclass
from itertools import islice

from tenfold.core.errors import ConfigError, DataError
from tenfold.core.wording import some
from tenfold.data.archive import Archive
from tenfold.data.table import MOST_ROWS, SEPARATORS, TITLE_LINES, Table, plain, require_fitting, split_rows

USUAL_NAMES = re.compile(r"((canonical|isomeric|standard(ized)?)[ _-]?)?smiles?|smi")
LOOSE_NAMES = re.compile(r".*smiles.*|mol(ecule)?|structure")


@dataclass(frozen=True)
class SmilesTable(Table):
    smiles: int  # that column's place


def read_table(
    archive: Archive, member: str, smiles: str | None, *, header_optional: bool = False, only_smiles: bool = False
) -> SmilesTable:
    """The header is the first row that names the SMILES column, under the separator that fits the rows below.

    With `only_smiles`, that column comes first in the header, and the rows hold no other.
    """
    archive.require_within_limit([member])
    where, found = archive.where(member), []
    tests = [re.compile(re.escape(plain(smiles)))] if smiles else [USUAL_NAMES, LOOSE_NAMES]
    for separator in SEPARATORS:
        rows = list(islice(split_rows(archive, member, separator, strict=False), TITLE_LINES))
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
    below = islice(split_rows(archive, member, separator), above + 1, above + 2 + MOST_ROWS)
    if only_smiles:
        rows = [(line, cells[places[0] : places[0] + 1]) for line, cells in below]
        return SmilesTable(where, separator, [header.pop(places[0]), *header], rows, 0)
    require_fitting(where, separator, header, rows := list(below))
    return SmilesTable(where, separator, [cell.strip() for cell in header], rows, places[0])


def _without_header(archive: Archive, member: str, smiles: str | None, allowed: bool) -> SmilesTable:
    """A SMILES on each line, and perhaps a name after it."""
    where, lines = archive.where(member), enumerate(archive.lines(member), start=1)
    rows = [(number, line.strip().split(maxsplit=1)) for number, line in islice(lines, MOST_ROWS) if line.strip()]
    first = " ".join(rows[0][1]) if rows else ""
    if allowed and rows and not re.search("[,;]", rows[0][1][0]):
        return SmilesTable(where, "\t", ["smiles", "name"][: max(len(cells) for _, cells in rows)], rows, 0)
    start = f"Its first line is {first[:80]!r}" if rows else "It is empty"
    raise DataError(
        f"{where} has no column named {smiles or 'smiles'!r}. {start}. "
        "Give it a header, or name the column with dataset.smiles=COLUMN."
    )
