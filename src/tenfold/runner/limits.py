"""What one training, or one Gram matrix, may take."""

import math
import re
from dataclasses import dataclass

from tenfold.core.errors import ConfigError
from tenfold.core.wording import duration

UNITS: dict[str, dict[str, float]] = {
    "time": {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400},
    "memory": {"m": 1e6, "mb": 1e6, "g": 1e9, "gb": 1e9, "tb": 1e12, "mib": 2**20, "gib": 2**30},
}


@dataclass(frozen=True)
class Limits:
    time: float = math.inf  # seconds
    memory: float = math.inf  # resident bytes of the worker

    def describe(self, resource: str) -> str:
        if resource == "memory":
            return f"over the memory limit of {self.memory / 1e9:.3g} GB"
        return f"over the time limit of {f'{self.time:g} s' if self.time < 90 else duration(self.time)}"


def parse_amount(key: str, value: object, resource: str) -> float:
    """'2h', '90' or '8GB'. `None` is no limit."""
    if value is None:
        return math.inf
    found = re.fullmatch(r"(\d*\.?\d+(?:e[+-]?\d+)?) *([a-z]*)", str(value).lower().strip())
    if not found or found[2] not in UNITS[resource] or not float(found[1]):
        example = "90s, 30m, 2h or 3d" if resource == "time" else "500MB or 8GB"
        raise ConfigError(f"{key} must be an amount like {example}, not {value!r}.")
    return float(found[1]) * UNITS[resource][found[2]]
