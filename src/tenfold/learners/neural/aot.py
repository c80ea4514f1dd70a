"""Functions of tensors, compiled ahead of time into shared libraries.

Unlike `torch.compile`, a library loads in milliseconds and is called with no guards and no Python in between.
"""

import logging
import os
import platform
import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from tenfold.learners.neural.functional import UnsupportedError

Function = Callable[..., Sequence[Tensor]]
Library = Callable[[list[Tensor]], list[Tensor]]
SMALLEST_SIZE = 2  # a library is only right when each varying size is at least this
INDUCTOR = {
    "cpp.threads": 1,
    "compile_threads": 1,
    "fallback_random": True,  # dropout then draws the very masks of the uncompiled step
}


def has_compiler() -> bool:
    usual = {"Darwin": "clang++", "Windows": "cl"}.get(platform.system(), "g++")
    return shutil.which(os.environ.get("CXX", usual)) is not None


@cache
def processor() -> list[str]:
    """A library uses every instruction of the processor that built it, and a cache may be shared by a cluster."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    flags = next((line for line in lines if line.startswith(("flags", "Features"))), platform.processor())
    return [platform.system(), platform.machine(), *platform.libc_ver(), flags]


def build(function: Function, example: list[Tensor], varying: list[int | None], folder: Path) -> None:
    """Compile `function` into `folder`. `varying` gives the dimension of each input that changes from call to call."""
    from torch._inductor import aoti_compile_and_package

    logging.getLogger("torch").setLevel(logging.CRITICAL)  # a failure is reported once, by the caller
    with warnings.catch_warnings(action="ignore"), tempfile.TemporaryDirectory() as scratch:
        shapes = [{} if dim is None else {dim: torch.export.Dim.DYNAMIC} for dim in varying]
        program = torch.export.export(_trace(function, example, varying), tuple(example), dynamic_shapes=shapes)
        with _scatters_unfused():
            package = aoti_compile_and_package(
                program, package_path=f"{scratch}/f.pt2", inductor_configs=dict(INDUCTOR)
            )
        folder.mkdir()
        with zipfile.ZipFile(package) as archive:
            for name in archive.namelist():
                if "/aotinductor/" in name and not name.endswith(".cpp"):
                    (folder / Path(name).name).write_bytes(archive.read(name))


def load(folder: Path) -> Library:
    (library,) = (path for path in folder.iterdir() if path.suffix in (".so", ".pyd"))
    return torch._C._aoti.AOTIModelContainerRunnerCpu(str(library), 1).run


def _scatters_unfused() -> AbstractContextManager[object]:
    """When torch 2.13 fuses loops of unlike shapes, it forgets which reads a scatter, and may run that one first."""
    from torch._inductor.choices import InductorChoices
    from torch._inductor.virtualized import V

    class Careful(InductorChoices):
        @staticmethod
        def can_fuse(scheduler: Any, node1: Any, node2: Any, shared_data_score: int) -> bool:
            nodes = [*node1.get_nodes(), *node2.get_nodes()]
            if any(node.mutation_renames or node.has_aliasing_or_mutation() for node in nodes):
                return False
            return InductorChoices.can_fuse(scheduler, node1, node2, shared_data_score)

    return V.set_choices_handler(Careful())


def _trace(function: Function, example: list[Tensor], varying: list[int | None]) -> torch.fx.GraphModule:
    from torch._subclasses.fake_tensor import FakeTensorMode
    from torch.fx.experimental.proxy_tensor import make_fx
    from torch.fx.experimental.symbolic_shapes import DimDynamic, ShapeEnv, StatelessSymbolicContext

    shapes = ShapeEnv()
    mode = FakeTensorMode(shape_env=shapes, allow_non_fake_inputs=True)
    inputs = []
    for tensor, dim in zip(example, varying, strict=True):
        kinds = [DimDynamic.DUCK if each == dim else DimDynamic.STATIC for each in range(tensor.ndim)]
        inputs.append(mode.from_tensor(tensor, symbolic_context=StatelessSymbolicContext(kinds)))
    graph = make_fx(function, tracing_mode="symbolic")(*inputs)
    if not all(_always_holds(guard.expr) for guard in shapes.guards):
        raise UnsupportedError("its code depends on the size of the batch")
    return graph


def _always_holds(assumption: Any) -> bool:
    """Tracing takes one branch of each `if` on a size. Would every batch take the same?"""
    import sympy

    sizes = {size: SMALLEST_SIZE + sympy.Dummy(integer=True, nonnegative=True) for size in assumption.free_symbols}
    return bool(assumption.subs(sizes).expand() == sympy.true)
