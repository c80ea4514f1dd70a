"""What the Tab key offers: argparse's own commands and options, and the keys and values of overrides."""

import argparse
from contextlib import suppress
from typing import Any

from argcomplete.completers import FilesCompleter
from argcomplete.finders import CompletionFinder

from tenfold.api.catalog import GROUPS, Catalog
from tenfold.core.errors import TenfoldError
from tenfold.core.keys import CHOICES, PATH_KEYS
from tenfold.core.metrics import METRICS
from tenfold.core.nested import flatten

VALUES = CHOICES | {"metric": list(METRICS)}


def complete(parser: argparse.ArgumentParser) -> None:
    """Answers the shell, and exits."""
    CompletionFinder()(parser, always_complete_options=False, default_completer=_offers)  # type: ignore[arg-type]


def _offers(prefix: str, action: argparse.Action, parsed_args: argparse.Namespace, **_: Any) -> list[str]:
    with suppress(TenfoldError):
        catalog = Catalog(getattr(parsed_args, "config_dir", None))
        if action.dest in ("a", "b", "against"):
            return list(catalog.files("model"))
        if action.dest != "overrides":
            return _values(catalog, action.dest if action.option_strings else "", prefix)
        key, equals, typed = prefix.partition("=")
        if not equals:
            return [f"{key}=" for key in (*flatten(catalog.defaults()), *PATH_KEYS)]
        return [f"{key}={value}" for value in _values(catalog, key, typed)]
    return []


def _values(catalog: Catalog, key: str, typed: str) -> list[str]:
    """Of a list, its last entry is completed."""
    if not (names := list(catalog.files(key)) if key in GROUPS else VALUES.get(key)):
        return list(FilesCompleter()(typed))
    return ["".join(typed.rpartition(",")[:2]) + name for name in names]
