"""Markdown, padded so that it also reads well in a terminal."""

import re
from collections.abc import Sequence

from tenfold.report.sheets import Entry, Report, Sheet

# An underscore inside a word, and a bracket that starts no link, are already plain text.
SPECIAL = re.compile(r"[\\`*<>|&~$]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:])|^[#+=-](?=[\s#+=-]|$)|(?<=^\d)[.)](?= )")


def render(report: Report) -> str:
    return "\n\n".join(map(_sheet, report.sheets()))


def escape(text: str) -> str:
    return SPECIAL.sub(lambda found: f"\\{found[0]}", " ".join(text.split()))


def grid(lines: Sequence[Sequence[str]], *, numeric: bool = True) -> str:
    """A table of text that is already escaped. The first line is its header."""
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    right = [numeric and place > 0 for place in range(len(widths))]
    rule = [
        ":".rjust(width, "-") if flush else ":".ljust(width, "-") for width, flush in zip(widths, right, strict=True)
    ]
    padded = (
        [
            text.rjust(width) if flush else text.ljust(width)
            for text, width, flush in zip(line, widths, right, strict=True)
        ]
        for line in [lines[0], rule, *lines[1:]]
    )
    return "\n".join(f"| {' | '.join(line)} |" for line in padded)


def _sheet(sheet: Sheet) -> str:
    lines = [[*map(escape, sheet.header)], *([*map(_entry, row)] for row in sheet.rows)]
    notes = "\n".join(f"- {escape(note)}" for note in sheet.notes)
    return "\n\n".join(filter(None, [grid(lines, numeric=sheet.numeric), escape(sheet.caption), notes]))


def _entry(entry: Entry) -> str:
    text = f"**{escape(entry.text)}**" if entry.bold else escape(entry.text)
    return f"{text} {entry.marks}".rstrip()
