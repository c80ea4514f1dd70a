"""The arguments of a sweep, and their expansion into one request per cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, Literal, TypedDict

from tenfold.api.catalog import Catalog
from tenfold.api.experiments import expand_experiment
from tenfold.api.setup import Setup, take_setup
from tenfold.core.errors import ConfigError, unknown
from tenfold.core.nested import Tree, flatten

Names = str | Sequence[str] | None
Datasets = Any  # names, or graphs: see `from_graphs`
CELL_GROUPS = ("dataset", "model", "budget", "protocol")


class Options(TypedDict, total=False):
    """Keyword arguments of `run`. Those left out have the values in `conf/config.yaml`."""

    budget: str
    protocol: str
    metric: str
    experiment: str
    overrides: Mapping[str, Any] | Sequence[Mapping[str, Any]]  # dotted keys; a list gives a variant each
    config_dir: str | Path | None
    name: str
    seed: int
    runs_dir: str | Path
    workers: int
    device: Literal["auto", "cpu", "cuda"]
    compile: Literal["auto"] | bool
    executor: Literal["local", "dask"]
    limits: Mapping[str, float | str]
    save_every: float | str
    tracking: Literal["mlflow", "none"]


@dataclass(frozen=True)
class Sweep:
    catalog: Catalog
    setup: Setup
    requests: list[Tree]  # for each cell, its overrides, as on the command line


def expand(dataset: Datasets, model: Names, options: Options) -> Sweep:
    given: Tree = dict(options)
    catalog = Catalog(given.pop("config_dir", None))
    overrides = given.pop("overrides", None) or {}
    variants = [overrides] if isinstance(overrides, Mapping) else overrides
    requests = [
        _plain(flatten(given) | picked_dataset | picked_model | flatten(variant))
        for picked_dataset, picked_model, variant in product(_datasets(dataset), _picks("model", model), variants)
    ]

    requests = [each for request in requests for each in expand_experiment(catalog, request)]

    defaults = catalog.defaults()
    for key in {key for request in requests for key in request}:
        if key not in defaults and key.partition(".")[0] not in (*CELL_GROUPS, "executor", "limits"):
            raise unknown("key", key, flatten(defaults))
    return Sweep(catalog, take_setup(requests, defaults), requests)


def _datasets(given: Datasets) -> list[Tree]:
    if given is None or isinstance(given, str):
        return _picks("dataset", given)
    from tenfold.api.graphs import GraphSet, from_graphs

    if isinstance(given, Path):
        raise ConfigError("A file needs its reader named, as in dataset='smiles', overrides={'dataset.path': path}.")
    several = isinstance(given, list | tuple) and all(isinstance(each, str | GraphSet) for each in given)
    return [
        {"dataset": each} if isinstance(each, str) else {"dataset": "graphs", "dataset.path": each.path}
        for each in (given if several else [given if isinstance(given, GraphSet) else from_graphs(given)])
    ] or [{}]


def _picks(group: str, names: Names) -> list[Tree]:
    return [{group: name} for name in ([names] if isinstance(names, str) else names)] if names else [{}]


def _plain(value: Any) -> Any:
    """As JSON would hold it: paths become text, tuples lists, and NumPy's numbers Python's."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, Path) else value.tolist() if hasattr(value, "tolist") else value
