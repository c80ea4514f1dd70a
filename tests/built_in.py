"""The built-in models, as cases for tests."""

from dataclasses import replace

from helpers import plan

from tenfold.api.catalog import Catalog
from tenfold.api.levels import model_levels
from tenfold.core.nested import flatten, merge


def models_of(level):
    models = {name: Catalog().get("model", name)[1] for name in Catalog().files("model")}
    return {name: model for name, model in models.items() if level in model_levels(model, built_in=True)}


# Every network that can be built in, with the branches of its code that its quick budget leaves out.
NETWORKS = {name: (name, {}) for name, model in models_of("graphs").items() if model["learner"] == "neural"}
NETWORKS |= {
    "graphsage-max": ("graphsage", {"model.network.aggregator": "max", "model.network.normalise": True}),
    "diffpool-2": ("diffpool", {"model.network.levels": 2}),
    "hgcn-hyperboloid": ("hgcn", {"model.network.manifold": "hyperboloid"}),
    "ecc-2": ("ecc", {"model.network.blocks": 2, "model.network.width": 4}),
    "multisets": ("baseline", {"dataset.features": "degree"}),
}


def small_candidate(network):
    """Of one of `NETWORKS`, with all chance off."""
    model, overrides = NETWORKS[network]
    candidate = plan(model, budget="quick", **overrides).candidates[-1]
    calm = {key: 0.0 for key in candidate["network"] if key.endswith("dropout")}
    return merge(
        candidate, flatten({"network": calm | ({"at_random": False} if "samples" in candidate["network"] else {})})
    )


def problem_for(candidate, task):
    """With the candidate's pre_transform applied."""
    from tenfold.learners.neural.transforms import prepared

    return replace(task.problem, graphs=prepared(task.graphs, candidate.get("pre_transform"), "one-hot"))
