"""What an audit finds in a dataset, and how that is printed."""

from dataclasses import dataclass

from tenfold.core.metrics import METRICS
from tenfold.core.wording import some

TWINS = {
    "graphs": "Twins are graphs that Weisfeiler-Leman cannot tell apart by structure and node labels.",
    "sets": "Twins are sets of the same elements.",
}


@dataclass(frozen=True)
class Audit:
    """Two graphs are *twins* if colour refinement on their node labels never tells them apart."""

    dataset: str
    graphs: int
    nodes: tuple[int, float, int]  # per graph: the least, the mean and the most
    edges: tuple[int, float, int]
    features: str
    feature_columns: int
    task: str
    metric: str
    classes: dict[str, int]  # of several targets, each one's positives
    ranges: dict[str, tuple[float, float, float]]  # of each target of a regression: the least, the mean and the most
    majority: float  # the score of always answering the commonest class, or the mean
    folds: str
    with_twin: int
    twin_groups: int
    conflicting: int  # graphs with a twin of another class or value
    ceiling: float | None  # the accuracy over the whole dataset that no model exceeds if it treats twins alike
    test_with_twin_in_training: int  # each graph is a test graph at most once
    remarks: list[str]
    level: str  # graphs, sets, nodes or links
    examples: int  # of those

    def __str__(self) -> str:
        lines = self._sizes() | {"networks read": f"{self.features}, width {self.feature_columns}", "task": self.task}
        lines |= self._targets() | {"folds": self.folds} | self._twins()
        filled = [f"{name:39}{value}" for name, value in lines.items() if value]
        key = [TWINS[self.level]] if self.level in TWINS else []
        return "\n  ".join([self.dataset, *filled, *key, *(f"Note: {remark}." for remark in self.remarks)])

    def _sizes(self) -> dict[str, str]:
        nodes, edges = (f"{least} to {most}, mean {mean:.2f}" for least, mean, most in (self.nodes, self.edges))
        if self.level == "graphs":
            return {"graphs": str(self.graphs), "nodes per graph": nodes, "edges per graph": edges}
        if self.level == "sets":
            return {"sets": str(self.graphs), "elements per set": nodes}
        return {"nodes": str(self.nodes[0]), "edges": str(self.edges[0])}

    def _targets(self) -> dict[str, str]:
        if self.level == "links":  # whose shares are the protocol's, not the dataset's
            return {}
        metric = METRICS[self.metric]
        classes = (f"{name}: {self._share(count)}" for name, count in self.classes.items())
        values = (
            f"{name}: {low:.4g} to {high:.4g}, mean {mean:.4g}" for name, (low, mean, high) in self.ranges.items()
        )
        return {
            "classes": some(classes, 12),
            "values": some(values, 12),
            "majority score": f"{metric.show(self.majority)} ({metric.title})",
        }

    def _twins(self) -> dict[str, str]:
        if self.level not in TWINS:
            return {}
        return {
            f"{self.level} with a twin": f"{self._share(self.with_twin)}, in {self.twin_groups} groups",
            "with a twin of another class": self._share(self.conflicting),
            f"test {self.level} with a twin in training": self._share(self.test_with_twin_in_training),
            "best accuracy if twins get one answer": "" if self.ceiling is None else f"{self.ceiling:.1f}",
        }

    def _share(self, count: int) -> str:
        return f"{count} ({100 * count / self.examples:.1f}%)"
