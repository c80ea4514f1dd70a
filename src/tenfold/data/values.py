"""A column of text as people write it, read as numbers or as classes."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NoReturn

import numpy as np

from tenfold.core.errors import ConfigError, DataError
from tenfold.core.wording import likewise, some
from tenfold.data.spec import DatasetSpec

MOST_INFERRED_CLASSES = 10  # with more distinct whole numbers, a column of a table is taken for a measurement
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "nd", "n.d.", "?", "–", "—"}
NEGATIVE = re.compile(r"false|f|no?|neg(ative)?|inactive|decoy|weak|low|absent|(non|not|no)[-_ ].*|.*-")
POSITIVE = re.compile(r"true|t|y(es)?|pos(itive)?|active|hit|strong|high|present|.*\+")
NEGATION = r"(in|im|non|not|un|no)[-_ ]?"
NUMBER = re.compile(r"(?i)[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")
BOUND = re.compile(r"(?:[<>]=?|[≤≥~≈])\s*(?=[-+.,\d])")
# Forms that only one decimal mark explains, because digits are grouped in threes.
SURELY = {
    m: re.compile(rf"(?i).*((^[+-]?0?|\d{{4}}|[{o} ]\d{{3}})[{m}]\d*|[{m}](\d{{1,2}}|\d{{4,}}|\d+e.*))")
    for m, o in [(".", ","), (",", ".")]
}


@dataclass(frozen=True)
class Column:
    name: str
    cells: Sequence[str]
    where: Callable[[int], str]  # a row's file and line
    spec: DatasetSpec
    separator: str = ","
    decimal: str | None = None  # where the format settles it

    def refuse(self, rows: Sequence[int], problem: str) -> NoReturn:
        more = likewise(len(rows) - 1, "more row")
        raise DataError(f"{self.where(rows[0])}: {self.cells[rows[0]][:60]!r} in {self.name!r}{more} {problem}")

    def only(self, rows: Sequence[int]) -> "Column":
        return replace(self, cells=[self.cells[row] for row in rows], where=lambda row: self.where(rows[row]))

    def rows_with(self, test: Callable[[str], object]) -> list[int]:
        chosen = {cell for cell, text in self.distinct.items() if test(text)}
        return [row for row, cell in enumerate(self.cells) if cell in chosen] if chosen else []

    @cached_property
    def distinct(self) -> dict[str, str]:
        """Each cell that is not a gap, tidied."""
        tidy = {
            cell: unicodedata.normalize("NFKC", cell).strip().replace("−", "-") for cell in dict.fromkeys(self.cells)
        }
        gaps = MISSING if "+" in tidy.values() else MISSING | {"-"}
        return {cell: text for cell, text in tidy.items() if text.lower() not in gaps}

    @cached_property
    def is_numeric(self) -> bool:
        """Mostly: a stray word among numbers is a fault to name, not a class."""
        numeric = {c for c, text in self.distinct.items() if NUMBER.fullmatch(re.sub("[,. ]", "", _unbound(text)))}
        return 2 * sum(cell in numeric for cell in self.cells) > sum(cell in self.distinct for cell in self.cells)

    @cached_property
    def numbers(self) -> np.ndarray:
        """With NaN for a gap."""
        if self.spec.censored == "refuse" and (rows := self.rows_with(BOUND.match)):
            self.refuse(
                rows, "is a bound, not a value. Add dataset.censored=bound to use it, or dataset.censored=missing."
            )
        mark = self._decimal_mark()

        def plain(text: str) -> str:
            grouped = rf"(?<=\d)[{'.' if mark == ',' else ','} ](?=\d{{3}}(\D|$))"
            return re.sub(grouped, "", _unbound(text)).replace(mark, ".")

        if rows := self.rows_with(lambda text: not (NUMBER.fullmatch(plain(text)) and np.isfinite(float(plain(text))))):
            self.refuse(rows, "is not a finite number. Mend it, or leave the cell empty.")
        kept = {c: t for c, t in self.distinct.items() if self.spec.censored == "bound" or not BOUND.match(t)}
        values = {cell: float(plain(text)) for cell, text in kept.items()}
        return np.array([values.get(cell, np.nan) for cell in self.cells])

    def _decimal_mark(self) -> str:
        if (decimal := self.decimal or self.spec.decimal) != "auto":
            return {"point": ".", "comma": ","}[decimal]
        points, commas = (self.rows_with(lambda text, m=m: SURELY[m].fullmatch(_unbound(text))) for m in ".,")  # type: ignore[misc]
        if points and commas:
            self.refuse(
                min(points, commas, key=len), "has another decimal mark than the other rows. Use one throughout."
            )
        if points or commas:
            return "." if points else ","
        if (rows := self.rows_with(lambda text: "," in text)) and self.separator != ";":
            self.refuse(
                rows, "has a comma for decimals or for thousands. Add dataset.decimal=comma or dataset.decimal=point."
            )
        return "," if rows else "."

    @cached_property
    def classes(self) -> tuple[np.ndarray, tuple[str, ...]]:
        """Each row's class, or NaN, and their names: numbers by value, and of two words the negative one first."""
        if self.is_numeric:
            values = np.unique(self.numbers[~np.isnan(self.numbers)])
            names, keys = [f"{value:.15g}" for value in values], [f"{value:.15g}" for value in self.numbers]
        else:
            spelled = {text.casefold(): text for text in reversed(self.distinct.values())}
            names = [spelled[key] for key in sorted(spelled)]
            keys = [spelled.get(self.distinct.get(cell, "").casefold(), "") for cell in self.cells]
            if len(names) == 2:
                names = names[::-1] if _leaning(*names) > 0 else names
        if self.spec.positive is not None:
            positive = str(self.spec.positive).casefold()
            if len(names) != 2 or positive not in map(str.casefold, names):
                raise ConfigError(f"dataset.positive must be one of two classes, but {self.name!r} has {some(names)}.")
            names.sort(key=lambda name: name.casefold() == positive)
        index = {name: float(place) for place, name in enumerate(names)}
        return np.array([index.get(key, np.nan) for key in keys]), tuple(names)

    @property
    def positive_is_a_guess(self) -> bool:
        return not self.is_numeric and self.spec.positive is None and not _leaning(*self.classes[1])

    @cached_property
    def kind(self) -> str:
        if not self.is_numeric:
            return "binary" if len(self.classes[1]) <= 2 else "classification"
        values = np.unique(self.numbers[~np.isnan(self.numbers)])
        if (values % 1).any() or len(values) > MOST_INFERRED_CLASSES:
            return "regression"
        return "binary" if len(values) <= 2 else "classification"


def _leaning(first: str, second: str) -> int:
    """Above 0 if the first of two words is the positive one, below if the second is, and 0 if neither tells."""

    def score(word: str, other: str) -> int:
        negates = bool(re.fullmatch(NEGATION + re.escape(other), word))
        return bool(POSITIVE.fullmatch(word)) - bool(NEGATIVE.fullmatch(word)) - 3 * negates

    return score(first.casefold(), second.casefold()) - score(second.casefold(), first.casefold())


def _unbound(text: str) -> str:
    return text[match.end() :] if (match := BOUND.match(text)) else text
