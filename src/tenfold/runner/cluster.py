"""The Dask executor: a slot for each thread of each worker, as workers come and go."""

import logging
import time
import uuid
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from threading import Event
from typing import Any

from tenfold.core.errors import ConfigError, DataError, one_line, require_integer
from tenfold.core.processes import usable_bytes
from tenfold.learners.monitor import SavedState
from tenfold.runner import remote
from tenfold.runner.limits import Limits
from tenfold.runner.pools import Slot, local_gpus
from tenfold.runner.tasks import Done, Failure, Task

log = logging.getLogger(__name__)
LOOK_SECONDS, PATIENCE_SECONDS = 0.5, 15  # between two looks at the workers; before saying that there are none
LOOPBACK = "127.0.0.1"
IGNORE_CTRL_C = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)"  # it is the command's to handle


@dataclass(frozen=True)
class ClusterSpec:
    """The keys below `executor.`. With none, a cluster is started on this machine."""

    address: str | None = None  # of a scheduler
    scheduler_file: str | None = None
    slurm: dict[str, Any] = field(default_factory=dict)  # the arguments of dask-jobqueue's SLURMCluster
    jobs: int = 1  # that Slurm is asked to keep running

    def __post_init__(self) -> None:
        require_integer("executor.jobs", self.jobs)
        if sum(map(bool, (self.address, self.scheduler_file, self.slurm))) > 1:
            raise ConfigError("Give one of executor.address, executor.scheduler_file and executor.slurm.*.")

    @property
    def is_local(self) -> bool:
        return not (self.address or self.scheduler_file or self.slurm)


class DaskSlot:
    def __init__(self, pool: "DaskPool", address: str, machine: str, gpu: int | None) -> None:
        self.pool, self.address, self.machine, self.gpu = pool, address, machine, gpu
        self.name, self.fresh = f"{pool.name}-{uuid.uuid4().hex}", False

    def start(self) -> None:
        pass

    def stop(self) -> None:
        self.fresh = True

    def send(self, task: Task, limits: Limits) -> None:
        parcel, datasets = remote.Parcel.of(task)
        cargo = [self.pool.ship(remote.Cargo(name, graphs.arrays())) for name, graphs in datasets.items()]
        request, self.fresh = remote.Request(parcel, limits, self.gpu, self.fresh), False
        self._submit(remote.begin, request, self.pool.ship(self.pool.code), *cargo)

    def receive(self, save: Callable[[SavedState], None]) -> Done | None:
        if not self.future.done():
            if self.address in self.pool.by_worker:
                return None
            self.future.cancel()
            return Done(Failure("the worker went away", kind="lost"))
        try:
            states, done = self.future.result(timeout=PATIENCE_SECONDS)
        except Exception as error:  # Dask has many ways to say that a worker is gone
            return Done(Failure(one_line(error), kind="lost"))
        for state in states:
            save(state)
        if not done:
            self._submit(remote.visit)
        return done

    def _submit(self, function: Callable[..., Any], *arguments: object) -> None:
        with warnings.catch_warnings(action="ignore"):  # that a large graph is sent
            self.future = self.pool.client.submit(function, self.name, *arguments, workers=[self.address], pure=False)
        self.future.add_done_callback(lambda _: self.pool.answered.set())


class DaskPool:
    """Connects when it is first asked for a slot, so that a finished sweep starts no cluster."""

    def __init__(self, spec: ClusterSpec, count: int | None, gpus: int, user_code: Mapping[str, bytes]) -> None:
        try:
            import distributed  # noqa: F401
        except ImportError as error:
            raise ConfigError("executor=dask needs Dask. Install it with: pip install 'tenfold[dask]'") from error
        self.spec, self.gpus, self.local_gpus = spec, gpus, local_gpus(count, gpus)
        self.name, self.code = uuid.uuid4().hex, remote.Cargo.of_code(user_code)
        self.client: Any = None
        self.by_worker: dict[str, list[DaskSlot]] = {}
        self.bytes: dict[str, int] = {"": usable_bytes()}
        self.shipped: dict[str, Any] = {}
        self.answered, self.exits = Event(), ExitStack()
        self.looked, self.staffed = -LOOK_SECONDS, time.monotonic()

    def slots(self) -> Sequence[Slot]:
        self.client = self.client or self._connect()
        self._look()
        return [slot for slots in self.by_worker.values() for slot in slots]

    def memory(self, machine: str) -> int:
        return self.bytes[machine]

    def wait(self, busy: Sequence[Slot]) -> Sequence[Slot]:
        self.answered.wait(LOOK_SECONDS)
        self.answered.clear()
        self._look()
        return busy

    def ship(self, cargo: remote.Cargo) -> Any:
        if cargo.name not in self.shipped:
            with warnings.catch_warnings(action="ignore"):
                self.shipped[cargo.name] = self.client.submit(
                    remote.arrive, cargo, key=f"cargo-{self.name}-{cargo.name}"
                )
        return self.shipped[cargo.name]

    def close(self) -> None:
        client, self.client = self.client, None
        if client:
            with suppress(Exception):  # what is not reached now stops by itself within a minute
                client.run(remote.dismiss, self.name, callback_timeout=2)
        with suppress(TimeoutError):
            self.exits.close()

    def _connect(self) -> Any:
        from distributed import Client

        try:
            cluster = None if self.spec.address or self.spec.scheduler_file else self._start_cluster()
            if cluster:
                self.exits.callback(cluster.close, timeout=3)
            where = {"scheduler_file": self.spec.scheduler_file} if self.spec.scheduler_file else {}
            client = Client(cluster or self.spec.address, set_as_default=False, **where)
        except (OSError, ValueError, TypeError, ImportError, RuntimeError) as error:
            raise ConfigError(
                f"Cannot reach or start the Dask cluster ({one_line(error)}). Check executor.*."
            ) from error
        self.exits.callback(client.close, timeout=1)
        return client

    def _start_cluster(self) -> Any:
        if self.spec.slurm:
            cluster = slurm_cluster(self.spec)
            cluster.adapt(minimum_jobs=self.spec.jobs, maximum_jobs=self.spec.jobs)  # replaces a job that has ended
            return cluster
        from distributed import LocalCluster

        closed = {"host": LOOPBACK, "dashboard_address": None, "silence_logs": logging.CRITICAL}
        each = {"threads_per_worker": 1, "memory_limit": 0, "preload": [IGNORE_CTRL_C]}
        return LocalCluster(n_workers=len(self.local_gpus), **each, **closed)

    def _look(self) -> None:
        if (now := time.monotonic()) - self.looked < LOOK_SECONDS:
            return
        try:
            workers = self.client.sync(self.client.scheduler.identity, n_workers=-1, callback_timeout=60)["workers"]
        except Exception as error:  # a closed connection shows in several ways
            raise DataError(
                f"The Dask scheduler is gone ({one_line(error)}). The same command goes on from the finished trials."
            ) from error
        self.by_worker = {key: self.by_worker.get(key) or self._new_slots(key, info) for key, info in workers.items()}
        self.looked = time.monotonic()
        if any(slot.gpu is not None or not self.gpus for slots in self.by_worker.values() for slot in slots):
            self.staffed = now
        elif now - self.staffed > PATIENCE_SECONDS:
            self.staffed = float("inf")
            log.warning("Waiting for a Dask worker%s.", " started with --resources GPU=1" * bool(self.gpus))

    def _new_slots(self, address: str, info: Mapping[str, Any]) -> list[DaskSlot]:
        if self.spec.is_local:
            return [DaskSlot(self, address, "", self.local_gpus[info["name"]])]
        self.bytes[address] = info["memory_limit"] or 1 << 62
        gpus = local_gpus(info["nthreads"], int(info["resources"].get("GPU", 0)))
        return [DaskSlot(self, address, address, gpu) for gpu in gpus]


def slurm_cluster(spec: ClusterSpec) -> Any:
    from dask_jobqueue.slurm import SLURMCluster

    closed = {"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"}
    return SLURMCluster(**spec.slurm | {"scheduler_options": closed | spec.slurm.get("scheduler_options", {})})
