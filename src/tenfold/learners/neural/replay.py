"""A step recorded once as a CUDA graph, and then replayed with a single launch."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

WARM_UPS = 2


class Replay:
    """Calls like `function`, which must make no trip to the host.

    `idle_inputs` must leave all state alone, because the function runs on them before it is recorded.
    """

    def __init__(self, function: Callable[..., Sequence[Tensor]], idle_inputs: Sequence[Tensor], pool: Any) -> None:
        self.inputs = idle_inputs
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(WARM_UPS):
                function(*self.inputs)
        torch.cuda.current_stream().wait_stream(stream)
        self.graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self.graph, pool=pool):
            self.outputs = function(*self.inputs)

    def __call__(self, *inputs: Tensor) -> Sequence[Tensor]:
        for recorded, tensor in zip(self.inputs, inputs, strict=True):
            recorded.copy_(tensor)
        self.graph.replay()
        # Graphs share their pool, so the next replay of any of them may overwrite these.
        return [output.clone() for output in self.outputs]
