"""What every model of graphs must do. A YAML file enrols its model, and declares any exemption with a reason."""

from dataclasses import replace
from functools import cache

import networkx as nx
import numpy as np
import pytest
from built_in import models_of, problem_for
from helpers import plan
from numpy.testing import assert_allclose, assert_array_equal
from toys import classes, labelled, packed, renumbered, toy_graphs

from tenfold.api.catalog import Catalog
from tenfold.core.graphs import to_lines
from tenfold.core.nested import flatten
from tenfold.core.trials import Trial
from tenfold.learners.base import Hardware
from tenfold.learners.neural.batches import cut
from tenfold.learners.neural.objective import loss_of
from tenfold.learners.neural.recipe import Recipe
from tenfold.models.ecfp import MorganCounts

GRAPHS, Y = toy_graphs(36)
KNOWN, UNSEEN = [*GRAPHS[:30], labelled(nx.cycle_graph(30))], GRAPHS[30:]
DEGENERATE = [labelled(nx.empty_graph(1)), labelled(nx.empty_graph(5))]
# The forest reads SMILES, so it has a test of its own below.
MODELS = {name: model for name, model in models_of("graphs").items() if name != "ecfp-rf"}
# GraKeL's kernels are slow, so they get their quick candidate and smaller graphs.
BY_GRAKEL = [name for name, model in MODELS.items() if "survey" in model.get("kernel", {}).get("_target_", "")]
SMALL = [
    labelled(nx.convert_node_labels_to_integers(g.subgraph(range(5 + n % 2))), [n % 3, 1, 2, 0, 0, 1][: 5 + n % 2])
    for n, g in enumerate(GRAPHS)
]
SMALL = [graph for graph in SMALL if graph.edges]
# The first and last candidate of each grid, and the branches that neither takes.
CASES = [(name, end, ()) for name in MODELS if name not in BY_GRAKEL for end in (0, -1)]
CASES += [(name, 0, (("budget", "quick"),)) for name in BY_GRAKEL]
CASES += [("graphsage", 0, (("model.network.aggregator", "max"),)), ("baseline", -1, (("dataset.features", "degree"),))]
CASES += [("hgcn", 1, (("model.network.manifold", "hyperboloid"),)), ("jknet", 0, (("model.network.jump", "max"),))]


@pytest.fixture(params=CASES, ids=lambda case: "-".join(map(str, flatten({"": case[:2], **dict(case[2])}).values())))
def case(request, precise):
    return request.param


@cache
def learner_and_candidate(case):
    name, end, overrides = case
    overrides += (("model.network.width", 16),) * (name.endswith("-ogb") or name in ("ecc", "set-transformer"))
    overrides += (("model.kernel.n_samples", 8),) * (name == "lovasz-theta")
    planned = plan(name, **{"budget.max_epochs": 2, **dict(overrides)})
    candidate = planned.candidates[end]
    if "quantile" in candidate.get("network", {}):  # the graphs' sizes would otherwise decide the architecture
        candidate = candidate | {"network": candidate["network"] | {"k": 12}}
    return type(planned.study.learner), candidate | ({"C": 10.0} if "C" in candidate else {})


def predict(case, unseen, seed=0, more=()):
    learner_type, candidate = learner_and_candidate(case)
    known = [*(SMALL[:16] if case[0] in BY_GRAKEL else KNOWN), *more]
    task = classes(packed(known + unseen), np.arange(len(known) + len(unseen)) % 2)
    ids = np.arange(len(task.y))
    trial = Trial(candidate, seed, task.labelled(ids[6 : len(known)]), task.labelled(ids[:6]), ids[len(known) :])
    (outcome,) = learner_type(task.problem, [candidate], Hardware()).fit([trial])
    return outcome.predictions


def test_a_prediction_depends_only_on_its_graph_and_the_seed(case, monkeypatch, tmp_path):
    unseen = SMALL[16:22] if case[0] in BY_GRAKEL else UNSEEN
    expected = predict(case, unseen)
    monkeypatch.setenv("TENFOLD_CACHE", str(tmp_path))  # so that all is computed again
    monkeypatch.setattr("tenfold.learners.matrices._matrices", {})
    assert np.ptp(expected, axis=0).max() > 1e-6, "constant output proves nothing"
    assert_array_equal(predict(case, unseen), expected)

    changed = {
        "batch-mates": lambda: np.concatenate([predict(case, unseen[:1]), predict(case, unseen[:0:-1])[::-1]]),
        "renumbering": lambda: predict(case, [renumbered(graph, seed=1) for graph in unseen]),
    }
    exempt = Catalog().get("model", case[0])[1].get("exempt", {})
    assert exempt.keys() <= {*changed, "stacking"}
    assert all(exempt.values()), "an exemption needs its reason"
    for change in changed.keys() - exempt.keys():
        assert_allclose(changed[change](), expected, atol=1e-8, err_msg=change)


def test_single_nodes_and_edgeless_graphs_give_finite_output(case):
    for unseen in (DEGENERATE[:1], DEGENERATE):
        assert np.isfinite(predict(case, unseen, more=DEGENERATE)).all()


@pytest.mark.parametrize(
    "network_case", [c for c in CASES if Catalog().get("model", c[0])[1]["learner"] == "neural"], ids=str
)
def test_every_parameter_gets_a_gradient(network_case):
    import torch

    _, candidate = learner_and_candidate(network_case)
    task = classes(packed(GRAPHS + DEGENERATE), np.arange(38) % 2)
    problem = problem_for(candidate, task)
    network = Recipe(**candidate).new_network(problem, seed=0)
    loss_of(network(cut(problem.graphs, np.arange(38))), torch.from_numpy(task.y)).backward()
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            assert parameter.grad is not None, name
            assert parameter.grad.isfinite().all(), name
            # Normalisation cancels a bias just before it.
            assert parameter.grad.any() or name.endswith("bias"), name


def test_a_fingerprint_is_blind_to_atom_order_and_to_other_molecules():
    def counts(*smiles):
        return MorganCounts()(replace(packed(GRAPHS[: len(smiles)]), text=to_lines(smiles)))

    found = counts("OCCc1ccncc1", "c1cc(CCO)ccn1", "[Na+]")
    assert_array_equal(found[0], found[1])
    assert_array_equal(found[2:], counts("[Na+]"))
    assert found[0].sum() > found[2].sum() == 1
