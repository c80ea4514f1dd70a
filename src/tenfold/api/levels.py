"""What a cell predicts: which of graphs, sets, nodes and links its dataset, model and protocol have in common."""

from pathlib import PurePath

from tenfold.core.errors import ConfigError, require_choice
from tenfold.core.nested import Tree, as_list
from tenfold.core.task import LEVELS
from tenfold.data.spec import DatasetSpec

PROTOCOL_LEVELS = {"errica": ("graphs", "sets"), "ogb": ("graphs",), "node": ("nodes",), "link": ("links",)}
FOR_INSTANCE = {"graphs": "gin", "sets": "deepsets", "nodes": "gcn", "links": "gae"}


def model_levels(model: Tree, *, built_in: bool) -> list[str]:
    """A user's network of graphs may as well be one of sets."""
    levels = model.get("runs_on", ["graphs"] if built_in or model.get("learner") == "svm" else ["graphs", "sets"])
    for level in (levels := as_list(levels)):
        require_choice("model.runs_on", level, LEVELS)
    return list(dict.fromkeys(levels + ["nodes"] * ("on_nodes" in model)))


def choose_level(request: Tree, spec: DatasetSpec, of_model: list[str], protocol_kind: str | None) -> str:
    dataset, model = PurePath(spec.path).name if spec.path else request["dataset"], request["model"]
    offered = " or ".join(spec.levels)
    hint = " For its nodes, add dataset.nodes=FILE.csv." * (spec.levels == ("links",))
    if not (levels := [level for level in spec.levels if level in of_model]):
        raise ConfigError(
            f"{model} predicts {' or '.join(of_model)}, but {dataset} has {offered} to predict. "
            f"Try model={FOR_INSTANCE[spec.levels[0]]}.{hint}"
        )
    if protocol_kind is None:
        if len(levels) > 1:
            raise ConfigError(
                f"{model} can predict the nodes or links of {dataset}. Add protocol=node or protocol=link."
            )
        return levels[0]
    require_choice("protocol.kind", protocol_kind, PROTOCOL_LEVELS)
    if not (fitting := [level for level in levels if level in PROTOCOL_LEVELS[protocol_kind]]):
        raise ConfigError(
            f"The {protocol_kind} protocol is for {' or '.join(PROTOCOL_LEVELS[protocol_kind])}, but {model} on "
            f"{dataset} predicts {' or '.join(levels)}. Use protocol={usual_protocol(spec, levels[0])}.{hint}"
        )
    return fitting[0]


def usual_protocol(spec: DatasetSpec, level: str) -> str:
    return {"nodes": "node", "links": "link"}.get(level, "ogb" if spec.split == "ogb" else "errica")


def model_for(level: str, model: Tree) -> Tree:
    """`on_nodes` is a whole model, in place of the rest of the file."""
    if level == "nodes" and "on_nodes" in model:
        if not isinstance(model["on_nodes"], dict):
            raise ConfigError("model.on_nodes must hold a model's keys, such as network and lr.")
        return {"learner": model.get("learner"), **model["on_nodes"]}
    return {key: value for key, value in model.items() if key != "on_nodes"}
