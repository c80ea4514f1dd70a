"""Draws the distances between a graph's nodes in the tree of WL colours, and in the ball of an untrained WLHN.

python examples/wlhn_distances.py distances.png
"""

import argparse

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import torch

from tenfold.models.batch import Batch
from tenfold.models.poincare import distance
from tenfold.models.wlhn import WLHN

DEPTH = 3


def tree_distances(graph: nx.Graph) -> np.ndarray:
    """Two for each round of refinement in which a pair's colours differ."""
    colours, found = dict.fromkeys(graph, 0), np.zeros((len(graph), len(graph)))
    for _ in range(DEPTH):
        colours = {v: hash((colours[v], *sorted(colours[u] for u in graph[v]))) for v in graph}
        found += 2 * np.not_equal.outer(*[list(colours.values())] * 2)
    return found


@torch.no_grad()
def ball_distances(graph: nx.Graph) -> np.ndarray:
    torch.manual_seed(0)
    size, edges = len(graph), torch.tensor([*graph.to_directed().edges]).T
    batch = Batch(torch.ones(size, 1).double(), edges, None, torch.zeros(size).long(), torch.tensor([0, size]), size)
    z = WLHN(1, 2, width=128, depth=DEPTH).double().points(batch)[-1]
    return distance(z[:, None], z[None])[..., 0].numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture")
    graph = nx.disjoint_union(nx.lollipop_graph(4, 6), nx.balanced_tree(2, 2))
    graph.add_edge(9, 10)
    in_tree, in_ball = tree_distances(graph), ball_distances(graph)
    figure, (left, *others) = plt.subplots(1, 3, figsize=(12, 4), layout="constrained")
    nx.draw_kamada_kawai(graph, ax=left, with_labels=True, node_color="lightgrey", node_size=200, font_size=8)
    for axes, (title, distances) in zip(others, {"WL tree": in_tree, "WLHN": in_ball}.items(), strict=True):
        figure.colorbar(axes.imshow(distances))
        axes.set(title=title, xticks=range(0, len(graph), 2), yticks=range(0, len(graph), 2))
    pairs = np.triu_indices(len(graph), 1)
    figure.suptitle(f"Distances between nodes; correlation {np.corrcoef(in_tree[pairs], in_ball[pairs])[0, 1]:.2f}")
    figure.savefig(parser.parse_args().picture, dpi=80)


if __name__ == "__main__":
    main()
