"""Numbers and lists, as a sentence has them."""

from collections.abc import Iterable


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def likewise(others: int, noun: str = "other") -> str:
    """', like 3 others,' if there are any."""
    return f", like {count(others, noun)}," if others else ""


def listed(words: Iterable[str]) -> str:
    """'a, b and c', without repeats."""
    *first, last = list(dict.fromkeys(words)) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def some(words: Iterable[object], most: int = 8) -> str:
    """'a, b and 3 more'"""
    shown = list(map(str, words))
    return listed(shown[:most] + [f"{len(shown) - most:,} more"] * (len(shown) > most))


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 1.5 * length:
            return f"{seconds / length:.1f} {unit}"
    return f"{seconds:.0f} s"
