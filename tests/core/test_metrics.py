import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from tenfold.core.metrics import METRICS


@pytest.mark.parametrize(
    ("dataset", "ours", "theirs"),
    [("moltox21", "roc_auc", "rocauc"), ("molpcba", "average_precision", "ap"), ("molesol", "rmse", "rmse")],
)
@given(seed=st.integers(0, 999))
def test_metrics_equal_ogbs_with_gaps_ties_and_one_class_targets(dataset, ours, theirs, seed):
    from ogb.graphproppred import Evaluator

    evaluator, random = Evaluator(f"ogbg-{dataset}"), np.random.RandomState(seed)
    evaluator.num_tasks = 5
    y = random.rand(40, 5) if ours == "rmse" else (random.rand(40, 5) < [0.5, 0.3, 0.05, 0, 1]).astype(float)
    y[random.rand(40, 5) < 0.3] = np.nan
    scores = random.randn(40, 5).round(1)
    expected = evaluator.eval({"y_true": y, "y_pred": scores})[theirs]
    assert METRICS[ours].score(y, scores) == pytest.approx(expected * (1 if ours == "rmse" else 100))


@pytest.mark.parametrize("classes", [2, 4])
@given(seed=st.integers(0, 999))
def test_metrics_of_classes_equal_scikit_learns(classes, seed):
    random = np.random.RandomState(seed)
    y, logits = np.r_[np.arange(classes), random.randint(classes, size=30)], random.randn(30 + classes, classes)
    answers, p = logits.argmax(1), np.exp(logits) / np.exp(logits).sum(1, keepdims=True)
    expected = {
        "accuracy": metrics.accuracy_score(y, answers),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, answers),
        "error": metrics.zero_one_loss(y, answers),
        "nmi": metrics.normalized_mutual_info_score(y, answers),
        "f1": metrics.f1_score(y, answers, average="binary" if classes == 2 else "macro"),
        "roc_auc": metrics.roc_auc_score(y, p[:, 1] if classes == 2 else p, multi_class="ovr"),
        "average_precision": metrics.average_precision_score(y, p[:, 1] if classes == 2 else p),
    }
    assert {name: METRICS[name].score(y, logits) / 100 for name in expected} == pytest.approx(expected)


def test_mae_by_hand():
    assert METRICS["mae"].score(np.array([[1, np.nan], [3, 10]]), np.array([[2, 99], [6, 14]])) == (2 + 4) / 2


@pytest.mark.parametrize(
    ("metric", "mean", "std", "shown"),
    [
        ("accuracy", 75.25, 3.04, "75.2 ± 3.0"),
        ("error", 4.27, 1.73, "4.3 ± 1.7"),
        ("rmse", 1.1234, 0.05, "1.123 ± 0.050"),
        ("mae", 0.00412, 0.0003, "0.00412 ± 0.00030"),
    ],
)
def test_a_score_keeps_the_digits_that_matter(metric, mean, std, shown):
    assert METRICS[metric].with_spread(mean, std) == shown
