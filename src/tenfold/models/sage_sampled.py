"""GraphSAGE with sampled neighbours: Hamilton, Ying and Leskovec (2017)."""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tenfold.core.errors import require_choice, require_integer
from tenfold.models.batch import Batch
from tenfold.models.classifier import Classifier
from tenfold.models.layers import Uniform, neighbour_max, neighbour_mean, rows
from tenfold.models.node_classifier import Dense, NodeClassifier, chain


def sample_neighbours(batch: Batch, count: int, uniform: Uniform) -> Tensor:
    """[nodes, count], in random order, and with replacement where there are too few. Junk for an isolated node."""
    (sources, targets), degree = batch.edge_index, batch.degree.long()
    shuffled = targets.gather(0, (sources + uniform(sources).double()).argsort())
    slots = torch.arange(count, device=degree.device).expand(batch.num_nodes, count)
    places = torch.where(degree >= count, slots, (uniform(slots) * degree).long())
    return F.pad(shuffled, (0, 1)).gather(0, (degree.cumsum(0) - degree + places).flatten()).view_as(places)


class LSTM(nn.Module):
    """The last output for sequences [n, steps, d]. Written out, because `nn.LSTM` cannot be stacked."""

    def __init__(self, d_in: int, width: int) -> None:
        super().__init__()
        self.of_input, self.of_state = nn.Linear(d_in, 4 * width), nn.Linear(width, 4 * width, bias=False)

    def forward(self, sequences: Tensor) -> Tensor:
        h = c = sequences.new_zeros(sequences.shape[0], self.of_state.in_features)
        for step in self.of_input(sequences).unbind(1):
            keep, forget, new, show = (step + self.of_state(h)).chunk(4, dim=1)
            c = forget.sigmoid() * c + keep.sigmoid() * new.tanh()
            h = show.sigmoid() * c.tanh()
        return h


class SampledLayer(nn.Module):
    """W [h_v ‖ m_v] + b, where m_v is the mean of a sample of N(v), the maximum of its ReLU(Lin), or its LSTM output.

    In evaluation the mean and the maximum read all neighbours, and the LSTM reads them in their order.
    """

    def __init__(self, d_in: int, d_out: int, aggregator: str, samples: int, at_random: bool = True) -> None:
        super().__init__()
        require_choice("aggregator", aggregator, ["mean", "lstm", "pool"])
        require_integer("samples", samples)
        self.aggregator, self.samples, self.uniform = aggregator, samples, Uniform(at_random)
        self.own, self.message = nn.Linear(d_in, d_out), nn.Linear(d_in, d_out, bias=aggregator == "pool")
        self.lstm = LSTM(d_out, d_out) if aggregator == "lstm" else None
        self.mix = nn.Identity() if aggregator == "mean" else nn.Linear(d_out, d_out, bias=False)

    def forward(self, h: Tensor, batch: Batch) -> Tensor:
        sent = self.message(h).relu() if self.aggregator == "pool" else self.message(h)
        if self.training or self.lstm:
            sample = rows(sent, sample_neighbours(batch, self.samples, self.uniform))
            m = self.lstm(sample) if self.lstm else sample.mean(dim=1) if self.aggregator == "mean" else sample.amax(1)
        else:
            m = (neighbour_mean if self.aggregator == "mean" else neighbour_max)(sent, batch)
        return self.own(h) + self.mix(m * (batch.degree > 0))


def unit_relu(h: Tensor) -> Tensor:
    return F.normalize(h.relu(), eps=1e-6)


class SampledSAGE(Classifier):
    """Each layer's ReLU is scaled to unit length. `at_random=False` takes the same neighbours at every step."""

    def __init__(
        self,
        d_in: int,
        d_out: int,
        *,
        width: int,
        depth: int,
        aggregator: str = "mean",
        samples: int = 10,
        at_random: bool = True,
        readout: str = "sum",
        dropout: float = 0.0,
    ) -> None:
        layer = partial(SampledLayer, aggregator=aggregator, samples=samples, at_random=at_random)
        super().__init__(layer, d_in, d_out, width, depth, readout, dropout, unit_relu)


class NodeSAGE(NodeClassifier):
    """Every node draws its sample at each step, and a dense layer gives the logits."""

    def __init__(
        self, d_in: int, d_out: int, *, width: int, depth: int, aggregator: str, samples: int, dropout: float
    ) -> None:
        layers = chain(partial(SampledLayer, aggregator=aggregator, samples=samples), d_in, width, depth, width)
        super().__init__([*layers, Dense(width, d_out)], dropout, activation=unit_relu)
