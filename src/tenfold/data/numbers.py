"""Files of numbers without a header, as TU and OGB have them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NoReturn

import numpy as np

from tenfold.core.errors import DataError
from tenfold.data.archive import Archive

LARGEST: dict[type, float] = {np.int64: 2.0**63, np.float32: float(np.finfo(np.float32).max), np.float64: math.inf}


@dataclass(frozen=True)
class NumberFile:
    archive: Archive
    member: str
    gaps: bool = False  # an empty field is NaN
    sibling: "NumberFile | None" = None  # has several columns, and so shows the separator if this file cannot

    def __str__(self) -> str:
        return self.archive.where(self.member)

    def rows(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, each with its number."""
        blank = " \r\n" if self.gaps else " \r\n\t,;"
        lines = enumerate(self.archive.lines(self.member), start=1)
        return ((number, line.strip(" \r\n")) for number, line in lines if line.strip(blank))

    def separator(self) -> str:
        """Beside a semicolon or a tab, a comma is a decimal mark."""
        _, line = next(self.rows(), (0, ""))
        if own := [mark for mark in (";", "\t", ", ") if mark in (line if self.gaps else line.strip())]:
            return own[0][0]
        return self.sibling.separator() if self.sibling and line.count(",") < 2 else ","

    def refuse(self, row: int, problem: str) -> NoReturn:
        number, line = next(islice(self.rows(), row, None))
        raise DataError(f"{self}, line {number} ({line[:60]!r}): {problem}")

    def refuse_first(self, bad: np.ndarray, problem: str) -> None:
        for row in np.flatnonzero(bad if bad.ndim == 1 else bad.any(axis=1))[:1]:
            self.refuse(row, problem)

    def read(self, dtype: type, columns: int | None = None) -> np.ndarray:
        """[rows, columns]"""
        import pandas as pd  # slow to import, and not needed once a dataset is cached

        separator = self.separator()
        try:
            with self.archive.open(self.member) as stream, np.errstate(all="ignore"):
                options = {"sep": separator, "skipinitialspace": separator != "\t"}
                values: np.ndarray = pd.read_csv(stream, header=None, dtype=dtype, **options).to_numpy()
            sound = ~np.isinf(values) if self.gaps else np.isfinite(values)
            if sound.all() and values.dtype == dtype and columns in (None, values.shape[1]):
                return values
        except pd.errors.EmptyDataError:
            return np.zeros((0, columns or 1), dtype)
        except (ValueError, OverflowError):
            pass
        return self._read_by_line(dtype, columns, separator)

    def _read_by_line(self, dtype: type, columns: int | None, separator: str) -> np.ndarray:
        """Slowly, to name the bad line, or to take what spreadsheets write."""
        values, kind = [], "whole" if dtype is np.int64 else "finite"
        for row, (_, line) in enumerate(self.rows()):
            fields = (line if self.gaps else line.rstrip(f"{separator} ")).split(separator)
            columns = columns or len(fields)
            numbers = [self._number(field, dtype) for field in fields]
            if len(fields) != columns or None in numbers:
                expected = (
                    f"{columns} {kind} numbers with {separator!r} between" if columns > 1 else f"one {kind} number"
                )
                limit = ", below 2⁶³" * (dtype is np.int64 and max(map(len, fields)) > 18)
                self.refuse(row, f"expected {expected}{limit}. Mend or remove the line; the file takes no header.")
            values += numbers
        return np.array(values, dtype).reshape(-1, columns or 1)

    def _number(self, field: str, dtype: type) -> float | None:
        text = field.strip().strip('"').replace(",", ".")
        if self.gaps and text.lower() in ("", "nan"):
            return math.nan
        try:
            value = float(text)
        except ValueError:
            return None
        return value if abs(value) < LARGEST[dtype] and (dtype is not np.int64 or value.is_integer()) else None


def require_rows(file: NumberFile, values: np.ndarray, rows: int, because: str) -> None:
    if len(values) > rows:
        file.refuse(rows, f"the file has {len(values)} rows, but {because} {rows}. They must match line by line.")
    if len(values) < rows:
        last = max((number for number, _ in file.rows()), default=0)
        raise DataError(
            f"{file} ends at line {last} with {len(values)} rows, but {because} {rows}. They must match line by line."
        )
