"""Hydra's override grammar, with paths and names taken as they are typed."""

import re
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

from tenfold.core.errors import ConfigError, one_line
from tenfold.core.keys import COLUMN_LIST_KEYS, TEXT_KEYS


def expand_overrides(arguments: Sequence[str], *, multirun: bool) -> list[dict[str, Any]]:
    """One set of overrides per point of the sweep, the last key varying fastest."""
    choices: dict[str, list[Any]] = {}
    for argument in arguments:
        key, equals, value = argument.partition("=")
        if not equals or key.startswith("~"):
            raise ConfigError(f"'{argument}' is not an override. Write key=value, as in dataset=mutag.")
        key = key.lstrip("+")
        if not value:
            raise ConfigError(f"{key}= has no value. Give it one, or leave it out.")
        if key in COLUMN_LIST_KEYS and value.startswith("[") and value.endswith("]"):
            choices[key] = _lists(value)
        else:
            choices[key] = _texts(value, multirun) if key in TEXT_KEYS else _values(argument)
    return [dict(zip(choices, point, strict=True)) for point in product(*choices.values())]


def _texts(value: str, multirun: bool) -> list[str]:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"" and value[0] not in value[1:-1]:
        return [value[1:-1]]
    return value.split(",") if multirun and not Path(value).expanduser().exists() else [value]


def _lists(value: str) -> list[list[str]]:
    """`[a b,'c, d'],[e]`: lists of column names, which need quotes only around a comma or a bracket."""
    lists: list[list[str]] = []
    for match in re.finditer(r"""(\[)|'((?:[^']|'')*)'|"([^"]*)"|([^,\[\]\s][^,\[\]]*)""", value):
        if match[1]:
            lists.append([])
        else:
            lists[-1].append(match[2].replace("''", "'") if match[2] else match[3] or (match[4] or "").strip())
    return lists


def _values(argument: str) -> list[Any]:
    from hydra.core.override_parser.overrides_parser import OverridesParser
    from hydra.core.override_parser.types import Transformer
    from hydra.errors import HydraException

    try:
        override = OverridesParser.create().parse_override(argument)
        if not override.is_sweep_override():
            return [override.value()]
        values = list(override.sweep_iterator(Transformer.identity))
    except (HydraException, AssertionError) as error:
        raise ConfigError(
            f"Cannot read '{argument}' ({one_line(error)}). List values as a,b and put quotes around odd text: "
            "\"key='a, é'\"."
        ) from error
    if not values:
        raise ConfigError(f"'{argument}' gives no values. List them, as in key=1,2.")
    return [getattr(value, "text", value) for value in values]
