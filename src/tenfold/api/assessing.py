"""From a protocol's config to the object that assesses a cell."""

from typing import Any, cast

from tenfold.core.errors import ConfigError, require_choice
from tenfold.core.nested import Tree
from tenfold.core.schema import parse
from tenfold.data.dataset import Dataset
from tenfold.protocols.base import Assessment
from tenfold.protocols.errica import Errica
from tenfold.protocols.link import Link
from tenfold.protocols.node import Node
from tenfold.protocols.ogb import OGB

PROTOCOLS: dict[str, Any] = {"errica": Errica, "ogb": OGB, "node": Node, "link": Link}


def parse_protocol(config: Tree) -> Any:
    keys = {key: value for key, value in config.items() if key != "about"}
    require_choice("protocol.kind", kind := keys.pop("kind", "errica"), PROTOCOLS)
    return parse(PROTOCOLS[kind], keys, "protocol.")


def assessment_for(request: Tree, config: Tree, dataset: Dataset) -> Assessment:
    protocol = parse_protocol(config["protocol"])
    if "protocol.kind" in request:
        raise ConfigError("protocol.kind can only be set in a YAML file. Use protocol=….")
    if isinstance(protocol, OGB) != (dataset.spec.split == "ogb"):
        mend = (
            "Use protocol=ogb, or add dataset.folds=scaffold" if dataset.spec.split == "ogb" else "Use protocol=errica"
        )
        raise ConfigError(f"The {request['protocol']} protocol cannot run on {dataset.fold_origin}. {mend}.")
    return protocol.on(len(dataset.folds)) if isinstance(protocol, Node) else cast(Assessment, protocol)
