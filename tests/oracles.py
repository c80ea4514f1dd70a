"""What several tests hold a result against."""

import networkx as nx
import numpy as np

from tenfold.learners.monitor import Monitor, SavedState


def ball_distance(x, y):
    """In the Poincaré ball."""
    xx, yy, apart = (each.square().sum(-1, keepdim=True) for each in (x, y, x - y))
    return (1 + 2 * apart / (1 - xx) / (1 - yy)).acosh()


def assert_resumes(fit):
    """`fit(monitor)`, begun from the states of its first half, saves only the rest and ends with the same outcomes."""

    def states_and_outcomes(begin_from):
        sent = []
        outcomes = fit(Monitor(sent.append, {state.name: state.content for state in begin_from}, every=0))
        return [each for each in sent if isinstance(each, SavedState)], outcomes

    states, unbroken = states_and_outcomes([])
    members = len({state.name for state in states})
    half = len(states) // members // 2 * members
    later, resumed = states_and_outcomes(states[:half])
    assert 0 < len(later) == len(states) - half < len(states)
    for ours, theirs in zip(resumed, unbroken, strict=True):
        assert (ours.score, ours.best_epoch, ours.curve) == (theirs.score, theirs.best_epoch, theirs.curve)
        np.testing.assert_array_equal(ours.predictions, theirs.predictions)


def for_grakel(graphs):
    from grakel import Graph

    return [Graph(nx.to_numpy_array(g, sorted(g)), dict(g.nodes(data="label"))) for g in graphs]
