"""Which graphs go into which batch, and batches cut from the packed arrays with no Python per graph."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch

from tenfold.core.graphs import Graphs
from tenfold.core.segments import chunks, gather_segments
from tenfold.models.batch import Batch

EVALUATION_NODES = 1 << 14


def epochs(count: int, batch_size: int, seed: int) -> Iterator[list[np.ndarray]]:
    """Endless epochs over `count` graphs, each reshuffled and cut into batches.

    A last batch of one graph joins the one before it, because normalisation over graphs needs two.
    """
    random = np.random.RandomState(seed)
    cuts = range(batch_size, count - (batch_size > 1), batch_size)
    while True:
        order = random.permutation(count)
        yield [order[start:end] for start, end in zip([0, *cuts], [*cuts, count], strict=True)]


def evaluation_batches(count: int, batch_size: int, graphs: Graphs) -> list[np.ndarray]:
    """As few batches as are safe even for a network that pads every graph to the largest."""
    size = max(batch_size, EVALUATION_NODES // max(int(graphs.sizes.max()), 1))
    return chunks(count, size)


def as_tensor(array: np.ndarray, device: str = "cpu") -> torch.Tensor:
    """Real numbers in the default precision, and whole ones as `long`."""
    dtype = {"f": torch.get_default_dtype(), "b": torch.bool}.get(array.dtype.kind, torch.long)
    return torch.from_numpy(array).to(device, dtype)


def cut(graphs: Graphs, ids: np.ndarray, device: str = "cpu") -> Batch:
    sizes, edge_counts = graphs.sizes[ids], graphs.edge_counts[ids]
    ptr, nodes = gather_segments(graphs.node_ptr[ids], sizes)
    _, edges = gather_segments(graphs.edge_ptr[ids], edge_counts)
    tensor, rows = partial(as_tensor, device=device), {"node": nodes, "edge": edges, "graph": ids}
    return Batch(
        x=tensor(graphs.node_inputs(nodes)),
        edge_index=tensor(graphs.edges.take(edges, axis=1) + ptr[:-1].repeat(edge_counts)),
        edge_attr=tensor(graphs.edge_inputs(edges)) if graphs.edge_attr.shape[1] else None,
        batch=tensor(np.arange(len(ids)).repeat(sizes)),
        ptr=tensor(ptr),
        max_nodes=max(int(sizes.max()), 1),
        extras={name: tensor(values[rows[name.partition(".")[0]]]) for name, values in graphs.extras.items()},
    )
