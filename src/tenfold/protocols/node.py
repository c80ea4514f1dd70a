"""Predicting nodes. The whole graph is visible, and only the labels are held out."""

from dataclasses import dataclass

from tenfold.core.errors import ConfigError
from tenfold.protocols.base import Assessment
from tenfold.protocols.errica import Errica
from tenfold.protocols.ogb import OGB


@dataclass(frozen=True)
class Node:
    """The keys of `conf/protocol/node.yaml`."""

    seeds: int = 10
    repeats: int = 3

    def on(self, folds: int) -> Assessment:
        """One shipped split is assessed as OGB's is, and folds of nodes as folds of graphs are."""
        unread, read = ("repeats", "seeds") if folds == 1 else ("seeds", "repeats")
        if getattr(self, unread) != getattr(Node, unread):
            where = "one split" if folds == 1 else "folds"
            raise ConfigError(f"protocol.{unread} is not read on {where}. Use protocol.{read}.")
        return OGB(self.seeds) if folds == 1 else Errica(self.repeats)
