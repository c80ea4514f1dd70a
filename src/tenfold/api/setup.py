"""Where and how a sweep runs. None of it is part of what a cell is."""

from collections.abc import Sequence
from dataclasses import dataclass

from tenfold.core.errors import ConfigError, require_choice, require_integer, unknown
from tenfold.core.keys import CHOICES
from tenfold.core.nested import Tree, flatten, nest, spell, under
from tenfold.core.schema import parse
from tenfold.core.source import user_sources
from tenfold.learners.base import Hardware
from tenfold.runner.cluster import ClusterSpec, DaskPool
from tenfold.runner.limits import Limits, parse_amount
from tenfold.runner.pools import LocalPool, Pool
from tenfold.runner.study import Study

KEYS = ("runs_dir", "workers", "device", "compile", "executor", "tracking", "limits", "save_every")


@dataclass(frozen=True)
class Setup:
    runs_dir: str
    workers: int | None
    device: str
    compile: str
    tracking: str
    limits: Limits
    save_every: float
    cluster: ClusterSpec | None  # for Dask

    def __post_init__(self) -> None:
        if self.workers is not None:
            require_integer("workers", self.workers, least=0)
        if self.workers == 0 and (self.cluster or self.limits != Limits()):
            raise ConfigError("workers=0 works in the calling process, so without Dask or limits. Use workers=1.")

    @property
    def hardware(self) -> Hardware:
        """This machine's GPUs say nothing of a cluster's."""
        remote = self.cluster and not self.cluster.is_local
        return Hardware(self.device, self.compile, int(self.device == "cuda") if remote else None)

    def pool(self, studies: Sequence[Study]) -> Pool:
        gpus = max(study.learner.gpus for study in studies)
        if not self.cluster:
            return LocalPool(self.workers, gpus)
        return DaskPool(self.cluster, self.workers, gpus, user_sources({m for each in studies for m in each.modules}))


def take_setup(requests: Sequence[Tree], defaults: Tree) -> Setup:
    """Removes its keys from the `requests`."""
    usual = flatten({key: defaults[key] for key in KEYS})
    values, *others = [usual | {k: each.pop(k) for k in list(each) if k.partition(".")[0] in KEYS} for each in requests]
    for key in values:
        if key not in usual and not key.startswith("executor."):
            raise unknown("key", key, usual)
        if any(other.get(key) != values[key] for other in others):
            raise ConfigError(f"{key} applies to the whole command and cannot be swept. Give it one value.")
    values["compile"] = spell(values["compile"])
    for key, choices in CHOICES.items():
        require_choice(key, values[key], choices)
    if (of_cluster := under("executor", values)) and values["executor"] != "dask":
        raise ConfigError(f"executor.{next(iter(of_cluster))} is read only by Dask. Add executor=dask.")
    return Setup(
        **{key: values[key] for key in ("runs_dir", "workers", "device", "compile", "tracking")},
        limits=Limits(*(parse_amount(f"limits.{each}", values[f"limits.{each}"], each) for each in ("time", "memory"))),
        save_every=parse_amount("save_every", values["save_every"], "time"),
        cluster=parse(ClusterSpec, nest(of_cluster), "executor.") if values["executor"] == "dask" else None,
    )
