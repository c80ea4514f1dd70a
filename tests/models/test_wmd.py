from dataclasses import replace
from itertools import product

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier
from toys import classes, packed

from tenfold.core.trials import Trial
from tenfold.learners.base import Hardware
from tenfold.learners.neighbours import NeighbourLearner
from tenfold.models.wmd import WordMovers

RANDOM = np.random.RandomState(0)
VOCABULARY = RANDOM.randn(25, 4).astype(np.float32)
TEXTS = [RANDOM.randint(25, size=6) for _ in range(40)]


def as_sets(texts):
    words, counts = zip(*(np.unique(text, return_counts=True) for text in texts), strict=True)
    sets = packed([nx.empty_graph(len(each)) for each in words], VOCABULARY[np.concatenate(words)])
    return replace(sets, node_labels=np.concatenate(words), extras={"node.count": np.concatenate(counts)})


def matched(a, b):
    """Texts of equal length are moved word for word."""
    costs = cdist(VOCABULARY[a], VOCABULARY[b])
    return costs[linear_sum_assignment(costs)].mean()


EXACT = np.array([[matched(a, b) for b in TEXTS] for a in TEXTS])


def test_the_distance_equals_the_best_matching_and_is_above_its_bound():
    sets, distance = as_sets(TEXTS), WordMovers()
    for a, b in product(range(8), repeat=2):
        assert distance.between(sets, a, b) == pytest.approx(EXACT[a, b])
    assert ((bounds := distance.lower_bounds(sets)) <= EXACT).all()
    assert bounds.mean() > 0.7 * EXACT.mean()


@pytest.mark.parametrize("k", [1, 5])
def test_pruned_neighbours_equal_scikit_learns_on_all_distances(k):
    task, candidate = (
        classes(as_sets(TEXTS), np.arange(40) % 2),
        {"distance": {"_target_": "tenfold.models.wmd.WordMovers"}, "k": k},
    )
    trial = Trial(candidate, 0, task.labelled(np.arange(30)), predict=np.arange(30, 40))
    (outcome,) = NeighbourLearner(task.problem, [candidate], Hardware()).fit([trial])
    oracle = KNeighborsClassifier(k, metric="precomputed").fit(EXACT[:30, :30], task.y[:30])
    assert outcome.predictions.astype(int) == pytest.approx(k * oracle.predict_proba(EXACT[30:, :30]))
