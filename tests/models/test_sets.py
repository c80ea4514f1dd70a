from dataclasses import replace
from itertools import permutations

import networkx as nx
import numpy as np
import pytest
import torch
from built_in import small_candidate
from helpers import run
from numpy.testing import assert_allclose, assert_array_equal
from torch.nn import functional as F
from torch.testing import assert_close
from torch_geometric.nn.aggr import AttentionalAggregation
from toys import packed

import tenfold
from tenfold.core.building import build
from tenfold.learners.neural.batches import cut
from tenfold.models.deepsets import AttentionPool
from tenfold.models.repset import affinities, matching, relaxed_matching
from tenfold.models.set_transformer import MAB, LoneSAB
from tenfold.models.struc2vec import LAYERS, rings, struc2vec, warp

SET_MODELS = ["deepsets", "nn-mean", "nn-max", "nn-attention", "set-transformer", "repset", "approx-repset"]

pytestmark = pytest.mark.usefixtures("precise")


def sets(*elements):
    return cut(
        packed([nx.empty_graph(len(each)) for each in elements], np.concatenate(elements)), np.arange(len(elements))
    )


def test_repset_gives_the_worked_example():
    batch = sets([[2, 1], [1, 0], [0, 1]])
    f = affinities(batch.x, torch.tensor([[[1.0, 0], [1, 2]]]))
    assert f[:, 0].tolist() == [[2, 4], [1, 1], [0, 2]]
    found = matching(f, batch), relaxed_matching(f, batch), relaxed_matching(f, batch, as_coded=True)
    assert [each.item() for each in found] == [5, 6, 7]


def test_matching_equals_brute_force_and_the_relaxation_bounds_it():
    batch = sets(*(np.random.RandomState(size).randn(size, 3) for size in (1, 3, 4, 6)))
    f = affinities(batch.x, torch.randn(5, 4, 3))

    def best(block):
        block = block if len(block) <= block.shape[1] else block.T
        return max(block[range(len(block)), p].sum() for p in permutations(range(block.shape[1]), len(block)))

    expected = [[best(own[:, m].numpy()) for m in range(5)] for own in f.split(batch.sizes.tolist())]
    assert_allclose(matching(f, batch), expected)
    assert (relaxed_matching(f, batch) >= matching(f, batch) - 1e-12).all()


def test_attention_equals_pygs_and_torchs():
    batch, pool = sets(np.random.RandomState(0).randn(3, 4), np.random.RandomState(1).randn(5, 4)), AttentionPool(4)
    assert_close(pool(batch.x, batch), AttentionalAggregation(pool.score)(batch.x, batch.batch))

    block, x, y = MAB(4, 4, 6, heads=2), torch.randn(1, 3, 4), torch.randn(1, 5, 4)
    q, k, v = (t.view(-1, 2, 3).transpose(0, 1) for t in (block.query(x), block.key(y), block.value(y)))
    o = (q + F.scaled_dot_product_attention(q, k, v, scale=6**-0.5)).transpose(0, 1).reshape(1, 3, 6)
    assert_close(block(x, y), o + block.out(o).relu())

    block, lone = MAB(4, 4, 4, heads=2), LoneSAB(4)
    block.load_state_dict(lone.state_dict(), strict=False)
    assert_close(lone(x[:, :1]), block(x[:, :1], x[:, :1]))


@pytest.mark.parametrize("model", SET_MODELS)
def test_a_set_model_ignores_order_and_padding(model):
    network = build(small_candidate(model)["network"], d_in=3, d_out=2).eval()
    small, large = (np.random.RandomState(size).randn(size, 3) for size in (4, 30))
    expected = network(sets(small))
    assert_close(network(sets(small[::-1])), expected)
    assert_close(network(sets(large, small))[1:], expected)
    assert_close(network(replace(sets(small), max_nodes=9)), expected)
    assert not torch.allclose(network(sets(small[1:])), expected)


def test_rings_hold_the_degrees_at_each_distance():
    graph = nx.gnp_random_graph(12, 0.2, seed=1)
    graphs = packed([nx.path_graph(2), graph])
    ends, runs = rings(graphs.node_ptr, graphs.neighbour_ptr(), graphs.edges[1])
    for node, k in np.ndindex(12, LAYERS):
        expected = sorted(graph.degree[other] for other in nx.descendants_at_distance(graph, node, k))
        own = runs[slice(*ends[(node + 2) * LAYERS + k :][:2])]
        assert_array_equal(own[:, 0].repeat(own[:, 1]), expected)


def test_warping_equals_a_case_worked_by_hand():
    assert warp(np.array([[1, 2], [4, 1]]), np.array([[1, 1], [2, 3], [4, 1]])) == pytest.approx(3 * (2.5 / 1.5 - 1))


def test_struc2vec_places_nodes_of_like_roles_together_across_graphs():
    graphs = packed([shape(n) for n in range(8, 28) for shape in (nx.star_graph, nx.wheel_graph)])
    z, degree = F.normalize(torch.from_numpy(struc2vec(graphs))), np.diff(graphs.neighbour_ptr())
    leaves, hubs = z[degree == 1], z[degree > 6]
    assert min((leaves @ leaves.T).mean(), (hubs @ hubs.T).mean()) > (leaves @ hubs.T).mean()


def test_struc2vec_is_a_datasets_features_and_a_timing_table_follows(toy):
    cells = run(["deepsets", "wl"], toy | {"dataset.features": "struc2vec", "budget.max_epochs": 2})
    assert [cell.inputs for cell in cells] == ["struc2vec embeddings", "node labels"]
    timing = tenfold.table(cells, timing=True)
    assert f" {cells[0].epoch_seconds:.3g} |" in timing
    assert cells[1].epoch_seconds is None
