"""Errors that a user can mend. The command prints them without a traceback and exits 2."""

from collections.abc import Iterable
from difflib import get_close_matches


class TenfoldError(Exception):
    """Bad input. The message names the cause and the mend."""


class ConfigError(TenfoldError):
    """A name, key or value that cannot work."""


class DataError(TenfoldError):
    """A dataset, fold file or record that is missing, damaged or does not fit."""


class NewerFormatError(DataError):
    """A file that is not damaged, but that a later tenfold wrote."""


def unknown(kind: str, name: object, known: Iterable[str], prefix: str = "") -> ConfigError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    by_lower = {option.lower(): prefix + option for option in known}
    if nearest := get_close_matches(str(name).lower(), by_lower, n=1):
        mend = f"Did you mean '{by_lower[nearest[0]]}'?"
    elif by_lower:
        mend = f"Choose from: {', '.join(by_lower.values())}."
    else:
        mend = "Remove it."
    return ConfigError(f"Unknown {kind} '{prefix}{name}'. {mend}")


def require_choice(key: str, value: object, choices: Iterable[str]) -> None:
    if value not in (known := list(choices)):
        raise unknown(key, value, known)


def require_integer(key: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or value < least:
        raise ConfigError(f"{key} must be a whole number of at least {least}, not {value!r}.")


def require_number(key: str, value: object, *, zero: bool = False, most: float = float("inf")) -> None:
    """`value` must lie in (0, most], or in [0, most] if `zero`."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if not (is_number and (0 < value <= most or (zero and value == 0))):  # type: ignore[operator]
        bounds = ("of at least 0" if zero else "above 0") + (f" and at most {most}" if most < float("inf") else "")
        raise ConfigError(f"{key} must be a number {bounds}, not {value!r}.")


def require_heads(heads: int, width: int) -> None:
    if heads < 1 or width % heads:
        raise ConfigError(f"{heads} heads cannot share a width of {width}. Make the width a multiple of the heads.")


def require_readable(path: object, version: int, newest: int) -> None:
    if version > newest:
        raise NewerFormatError(f"{path} is in format {version}, newer than {newest}. Upgrade tenfold.")


def one_line(error: BaseException) -> str:
    """An exception from a library, short enough to quote in a message."""
    lines = str(error).strip().splitlines()
    return f"{type(error).__name__}: {lines[0][:300]}" if lines else type(error).__name__
