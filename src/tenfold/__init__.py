"""Is this graph model better than those, on equal terms?

The names in `__all__` are the public API, together with the models, `tenfold.models.layers` and
`tenfold.models.batch`. They load on first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tenfold.api.catalog import available
    from tenfold.api.results import load, sync, table
    from tenfold.api.running import run
    from tenfold.core.errors import TenfoldError
    from tenfold.record.cell import Cell

__all__ = ["Cell", "TenfoldError", "available", "load", "run", "sync", "table"]

_HOMES = {
    "Cell": "record.cell",
    "TenfoldError": "core.errors",
    "available": "api.catalog",
    "load": "api.results",
    "run": "api.running",
    "sync": "api.results",
    "table": "api.results",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'tenfold' has no attribute {name!r}")
    return getattr(import_module(f"tenfold.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
