"""scikit-learn estimators over all of a task's targets, gaps included."""

import io
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import get_tags

from tenfold.core.errors import DataError
from tenfold.core.targets import Scale
from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Trial
from tenfold.learners.common import grouped, outcome_of

SUREST = 1e-6  # a probability of 0 has no logit


@dataclass(frozen=True)
class Head:
    """Serves the targets that have their gaps in the same rows."""

    targets: list[int]
    rows: np.ndarray  # of the training graphs
    estimator: Any


@dataclass(frozen=True)
class Heads:
    heads: list[Head]
    trivial: np.ndarray  # the prediction for a target that gave nothing to learn
    scale: Scale | None
    pairwise: bool  # the inputs are kernel values, with a column for each training graph
    converged: bool

    @classmethod
    def fit(cls, new: Callable[[], Any], x: Any, y: np.ndarray, problem: Problem, *, pairwise: bool = False) -> "Heads":
        scale = Scale.of(y) if problem.targets.kind == "regression" else None
        table = (scale.apply(y) if scale else y).reshape(len(y), -1)
        known = ~np.isnan(table)
        learnable = [t for t in range(table.shape[1]) if len(np.unique(table[known[:, t], t])) > 1]
        joint = len(learnable) > 1 and _takes_several(new())
        heads = []
        with warnings.catch_warnings(record=True) as said, config_context(assume_finite=True):
            warnings.simplefilter("always", ConvergenceWarning)  # the outcome says so instead
            for targets in grouped(learnable, lambda t: known[:, t].tobytes() if joint else t):
                rows = np.flatnonzero(known[:, targets[0]])
                inputs = x if len(rows) == len(y) else x[np.ix_(rows, rows)] if pairwise else x[rows]
                wanted = table[rows][:, targets if len(targets) > 1 else targets[0]]
                heads.append(Head(targets, rows, new().fit(inputs, wanted if scale else wanted.astype(int))))
        converged = not any(issubclass(each.category, ConvergenceWarning) for each in said)
        return cls(heads, problem.targets.trivial(y), scale, pairwise, converged)

    def predict(self, x: Any, problem: Problem) -> np.ndarray:
        found = np.tile(self.trivial * (self.scale is None), (x.shape[0], 1))
        for head in self.heads:
            inputs = x[:, head.rows] if self.pairwise and len(head.rows) < x.shape[1] else x
            if self.scale:
                found[:, head.targets] = head.estimator.predict(inputs).reshape(len(found), -1)
            elif problem.targets.kind == "binary":
                found[:, head.targets] = np.column_stack([s[:, 1] - s[:, 0] for s in _scores(head.estimator, inputs)])
            else:
                (seen,) = _scores(head.estimator, inputs)
                if self.pairwise and seen.shape[1] > 2 and problem.metric.reads != "score":
                    seen = seen.round()  # leaves the one-against-one votes, whose ties go to the first, as in LIBSVM
                found[:] = seen.min(axis=1, keepdims=True) + np.log(SUREST)
                found[:, head.estimator.classes_] = seen
        return self.scale.undo(found) if self.scale else found

    def outcome(self, trial: Trial, inputs: Callable[[np.ndarray], Any], problem: Problem) -> Outcome:
        """`inputs` maps the ids of graphs to their rows."""
        outcome = outcome_of(trial, lambda ids: self.predict(inputs(ids), problem), problem)
        return outcome if outcome.diverged else replace(outcome, converged=self.converged)

    def dump(self) -> np.ndarray:
        from skops import io as skops

        return np.frombuffer(skops.dumps(self), np.uint8)

    @staticmethod
    def load(dumped: np.ndarray, own_types: Iterable[str] = ()) -> "Heads":
        """skops rebuilds only the types that it is told to trust."""
        from skops import io as skops

        types = skops.get_untrusted_types(data=dumped.tobytes())
        ours = [f"{__name__}.Head", f"{__name__}.Heads", "tenfold.core.targets.Scale", *own_types]
        for name in types:
            if name not in ours and not name.startswith(("sklearn.", "scipy.sparse.", "numpy.dtype", "numpy.random.")):
                raise DataError(f"The saved model holds a {name}, which is not trusted. Fit it again with another.")
        heads: Heads = skops.load(io.BytesIO(dumped.tobytes()), trusted=types)
        return heads


def _takes_several(estimator: Any) -> bool:
    """Classifiers that do agree on no form of output, so of those only trees count."""
    tags = get_tags(estimator) if hasattr(estimator, "__sklearn_tags__") else None
    return bool(tags and tags.target_tags.multi_output and (tags.regressor_tags or hasattr(estimator, "criterion")))


def _scores(classifier: Any, x: Any) -> list[np.ndarray]:
    """[graphs, the classes that it has seen], for each of its targets."""
    if hasattr(classifier, "predict_proba"):
        found = classifier.predict_proba(x)
        return [np.log(np.clip(each, SUREST, None)) for each in (found if isinstance(found, list) else [found])]
    if hasattr(classifier, "decision_function"):
        found = classifier.decision_function(x)
        return [np.stack([-found, found], axis=1) / 2 if found.ndim == 1 else found]
    return [(classifier.predict(x)[:, None] == classifier.classes_).astype(float)]
