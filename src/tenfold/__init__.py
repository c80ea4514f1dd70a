"""Is this graph model better than those, on equal terms?

`docs/api.md` says what is public. The names here load on first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tenfold.api.audit import audit
    from tenfold.api.catalog import available
    from tenfold.api.estimating import plan
    from tenfold.api.fitting import fit
    from tenfold.api.gate import check, update_baseline
    from tenfold.api.graphs import from_graphs
    from tenfold.api.predicting import predict
    from tenfold.api.results import compare, held_out, load, status, sync, table
    from tenfold.api.running import run
    from tenfold.core.errors import TenfoldError
    from tenfold.record.cell import Cell
    from tenfold.report import statistics

__all__ = [
    "Cell",
    "TenfoldError",
    "audit",
    "available",
    "check",
    "compare",
    "fit",
    "from_graphs",
    "held_out",
    "load",
    "plan",
    "predict",
    "run",
    "statistics",
    "status",
    "sync",
    "table",
    "update_baseline",
]

_HOMES = {
    "api.audit": ["audit"],
    "api.catalog": ["available"],
    "api.estimating": ["plan"],
    "api.fitting": ["fit"],
    "api.graphs": ["from_graphs"],
    "api.predicting": ["predict"],
    "api.gate": ["check", "update_baseline"],
    "api.results": ["compare", "held_out", "load", "status", "sync", "table"],
    "api.running": ["run"],
    "core.errors": ["TenfoldError"],
    "record.cell": ["Cell"],
}


def __getattr__(name: str) -> object:
    if name == "statistics":
        return import_module("tenfold.report.statistics")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"tenfold.{home}"), name)
    raise AttributeError(f"module 'tenfold' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
