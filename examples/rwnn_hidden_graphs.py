"""Draws the hidden graphs that RWNN learns when it must find a planted structure.

python examples/rwnn_hidden_graphs.py hidden-graphs.png
"""

import argparse

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import torch
from torch.nn import functional as F

from tenfold.models.batch import Batch
from tenfold.models.rwnn import RWNN

STRUCTURES = {
    "caveman": nx.connected_caveman_graph(2, 4),
    "cycle": nx.cycle_graph(8),
    "grid": nx.convert_node_labels_to_integers(nx.grid_2d_graph(3, 3)),
    "ladder": nx.ladder_graph(4),
    "star": nx.star_graph(7),
}
GRAPHS, HIDDEN = 200, 4


def planted(structure: nx.Graph, present: bool, random: np.random.RandomState) -> nx.Graph:
    """A random graph, joined by one edge to the structure or to a random graph with as many nodes and edges."""
    host = nx.gnp_random_graph(random.randint(6, 12), 0.15, seed=random)
    guest = structure if present else nx.gnm_random_graph(len(structure), len(structure.edges), seed=random)
    graph = nx.disjoint_union(host, guest)
    graph.add_edge(random.randint(len(host)), len(host) + random.randint(len(guest)))
    return graph


def as_batch(graphs: list[nx.Graph]) -> Batch:
    """Every node has the feature 1, so only edges tell graphs apart."""
    sizes, edges = torch.tensor([*map(len, graphs)]), torch.tensor([*nx.disjoint_union_all(graphs).to_directed().edges])
    owners, ptr = torch.repeat_interleave(sizes), F.pad(sizes.cumsum(0), (1, 0))
    return Batch(torch.ones(len(owners), 1), edges.T, None, owners, ptr, int(sizes.max()))


def learn(structure: nx.Graph, epochs: int) -> tuple[np.ndarray, float]:
    """The hidden graphs' adjacency matrices, and the accuracy on new graphs."""
    random, y = np.random.RandomState(0), torch.arange(GRAPHS) % 2
    train, test = (as_batch([planted(structure, bool(label), random) for label in y]) for _ in range(2))
    torch.manual_seed(0)
    network = RWNN(1, 2, steps=3, hidden_graphs=HIDDEN, hidden_nodes=len(structure), width=4)
    optimizer = torch.optim.Adam(network.parameters(), lr=0.02)
    for _ in range(epochs):
        optimizer.zero_grad()
        F.cross_entropy(network(train), y).backward()
        optimizer.step()
    with torch.no_grad():
        for _ in range(100):  # lets the running statistics catch up with the last weights
            network(train)
        return network.hidden_adjacency().numpy(), float((network.eval()(test).argmax(dim=1) == y).float().mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture")
    parser.add_argument("--epochs", type=int, default=300)
    options = parser.parse_args()
    figure, rows = plt.subplots(len(STRUCTURES), 1 + HIDDEN, figsize=(9, 9), layout="constrained")
    for (name, structure), (first, *others) in zip(STRUCTURES.items(), rows, strict=True):
        hidden, accuracy = learn(structure, options.epochs)
        nx.draw(
            structure,
            nx.spring_layout(structure, iterations=500, seed=1),
            ax=first,
            node_size=40,
            node_color="tab:orange",
        )
        first.set_title(f"{name}: {accuracy:.0%} right", fontsize=10)
        for axes, adjacency in zip(others, hidden, strict=True):
            graph = nx.from_numpy_array(adjacency)
            widths = [2 * weight / adjacency.max() for *_, weight in graph.edges(data="weight")]
            nx.draw(graph, nx.spring_layout(graph, seed=0), ax=axes, node_size=40, width=widths)
    figure.suptitle("The planted structure, and the hidden graphs that RWNN learned. Thicker edges weigh more.")
    figure.savefig(options.picture, dpi=80)


if __name__ == "__main__":
    main()
