"""Which columns of a table are its targets and its features, and their values."""

import re
from collections.abc import Container, Iterable

import numpy as np

from tenfold.core.errors import ConfigError
from tenfold.core.nested import as_list
from tenfold.data.spec import DatasetSpec
from tenfold.data.table import Table, plain
from tenfold.data.values import Column

TARGET_NAMES = re.compile(r"labels?|class|category|target|y")
ID = re.compile(r"(.*[ _])?(id|index|idx)")
ROW_NUMBERS = re.compile(r"unnamed: \d+|#|")


class NoTargetError(ConfigError):
    """No column is plainly the one to predict."""


def named(names: str | list[str] | None) -> list[str]:
    return [] if names is None else [*map(str, as_list(names))]


def named_targets(table: Table, spec: DatasetSpec, free: Container[int]) -> list[int]:
    places = [table.place(name) for name in named(spec.targets)]
    for place in places:
        if place not in free or places.count(place) > 1:
            raise ConfigError(f"The column {table.header[place]!r} is named twice. Check dataset.targets.")
    return places


def target_places(table: Table, spec: DatasetSpec, taken: Iterable[int], *, required: bool = True) -> list[int]:
    """Those named; or else the one with a target's usual name; or, if one is `required`, the only other column."""
    others = other_places(table, taken)
    if places := named_targets(table, spec, others):
        return places
    usual = [place for place in others if TARGET_NAMES.fullmatch(plain(table.header[place]))]
    usual = [place for place in usual if plain(table.header[place]) != "y" or "x" not in map(plain, table.header)]
    usual = [place for place in usual if not _names_each_row(table.values(place, spec))]  # as Gephi's Label does
    if not required or len(usual := usual or [p for p in others if plain(table.header[p]) != "id"]) == 1:
        return usual
    choices = table.names(usual or others) or "no other column"
    raise NoTargetError(f"Which column is to be predicted? {table.where} has {choices}. Add dataset.targets=COLUMN.")


def feature_places(table: Table, spec: DatasetSpec, taken: list[int]) -> list[int]:
    """Those named, or else all but further ids, which often number the rows by class or restate the label."""
    places = [table.place(name) for name in named(spec.columns)]
    for place in set(places) & set(taken):
        raise ConfigError(f"{table.header[place]!r} is an id or a target, so no feature. Check dataset.columns.")
    return [p for p in other_places(table, taken) if not _is_id(table, p)] if spec.columns is None else places


def say_features(table: Table, spec: DatasetSpec, places: list[int]) -> list[str]:
    """So that a column which gives the target away is noticed."""
    return [f"the features are {table.names(places)}; dataset.columns=[…] chooses"] * bool(places and not spec.columns)


def _is_id(table: Table, place: int) -> bool:
    return bool(ID.fullmatch(plain(table.header[place])))


def _names_each_row(column: Column) -> bool:
    return not column.is_numeric and len(column.distinct) == len(column.cells) > 2


def other_places(table: Table, taken: Iterable[int]) -> list[int]:
    """Without the nameless ones, which number the rows or are empty."""
    left = set(range(len(table.header))) - set(taken)
    return [place for place in sorted(left) if not ROW_NUMBERS.fullmatch(plain(table.header[place]))]


def full_numbers(column: Column) -> np.ndarray:
    if gaps := np.flatnonzero(np.isnan(column.numbers)).tolist():
        column.refuse(gaps, "is no value. Fill it in, or remove its row or column.")
    if huge := np.flatnonzero(np.abs(column.numbers) > np.finfo(np.float32).max).tolist():
        column.refuse(huge, "is too large for a network. Scale the column.")
    return column.numbers
