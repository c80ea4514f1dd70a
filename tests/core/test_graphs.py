import pickle

import numpy as np
from toys import mutag, packed, toy_graphs

from tenfold.core.graphs import pack


def test_packing_makes_graphs_simple_and_undirected():
    pairs = np.array([[0, 1], [0, 1], [2, 1], [1, 1], [5, 4]])
    graphs = pack(np.array([3, 1, 0, 2]), pairs, np.ones((6, 1)), np.zeros(6), np.arange(5.0)[:, None])
    assert graphs.edge_ptr.tolist() == [0, 4, 4, 4, 6]
    assert graphs.edges.T.tolist() == [[0, 1], [1, 0], [1, 2], [2, 1], [0, 1], [1, 0]]
    assert graphs.edge_attr.ravel().tolist() == [0, 0, 2, 2, 4, 4]


def test_taking_graphs_equals_packing_only_those():
    graphs, _ = toy_graphs(9)
    assert packed(graphs).take([7, 0, 7]).fingerprint == packed([graphs[7], graphs[0], graphs[7]]).fingerprint


def test_cached_graphs_travel_by_name():
    graphs = mutag().task.graphs
    sent = pickle.dumps(graphs)
    assert len(sent) < 1000
    assert pickle.loads(sent).fingerprint == graphs.fingerprint
