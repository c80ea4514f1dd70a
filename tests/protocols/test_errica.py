import numpy as np
import pytest
from helpers import predictions, run
from numpy.testing import assert_array_equal
from toys import as_networkx, mutag, stratified_folds, toy_graphs, write_folds, write_tu

from tenfold.core.trials import Outcome, Traits
from tenfold.protocols.base import NoScoreError
from tenfold.protocols.errica import Errica

CANDIDATES = [{"lr": 1, "stop": "accuracy"}, {"lr": 1, "stop": "loss"}, {"lr": 2, "stop": "loss"}]


def rounds_after_selection(scores, *, stops_early=True, **protocol):
    dataset = mutag()
    rounds = Errica(**protocol).assess(dataset.task, dataset.folds, CANDIDATES, 0, Traits(stops_early, stops_early))
    selection = next(rounds)
    return dataset, rounds, selection, rounds.send([[Outcome(score) for score in scores]] * 10)


@pytest.mark.parametrize(("scores", "winner"), [([80, 70, 60], 0), ([80, 80, 60], 1), ([None, 1, None], 1)])
def test_the_best_wins_ties_go_to_the_last_and_the_diverged_lose(scores, winner):
    *_, finals = rounds_after_selection(scores)
    assert [trial.candidate for fold in finals for trial in fold] == [CANDIDATES[winner]] * 30


def test_no_trial_holds_a_test_label_and_each_final_run_has_a_fresh_holdout():
    dataset, _, selection, finals = rounds_after_selection([1, 2, 3])
    for fold, tried, runs in zip(dataset.folds, selection, finals, strict=True):
        for trial in tried + runs:
            assert sorted([*trial.train.ids, *trial.valid.ids]) == fold.known.tolist()
        assert len({tuple(trial.valid.ids) for trial in [tried[0], *runs]}) == 4
        assert {len(trial.valid.ids) for trial in runs} == {17}
        assert tried[0].seed == tried[1].seed
        assert len({trial.seed for trial in tried + runs}) == 5


def test_the_authors_option_reuses_the_selection_holdout():
    dataset, *_, finals = rounds_after_selection([1, 2, 3], final_holdout="selection")
    assert [trial.valid.ids.tolist() for trial in finals[4]] == [dataset.folds[4].valid.tolist()] * 3


def test_a_learner_that_does_not_stop_early_is_refitted_once_on_the_whole_fold():
    dataset, *_, finals = rounds_after_selection([1, 2, 3], stops_early=False)
    (trial,) = finals[4]
    assert (trial.train.ids.tolist(), trial.valid) == (dataset.folds[4].known.tolist(), None)


def test_a_final_run_that_diverges_is_never_averaged_away():
    _, rounds, _, finals = rounds_after_selection([1, 2, 3])
    outcomes = [[Outcome(1, np.ones((len(trial.predict), 2))) for trial in fold] for fold in finals]
    outcomes[6][1] = Outcome(None, diverged=True)
    with pytest.raises(NoScoreError, match="diverged in fold 7"):
        rounds.send(outcomes)


@pytest.mark.parametrize("model", ["wl", "sp", "gr", "gin", "rwnn"])
def test_a_folds_test_labels_change_neither_its_selection_nor_its_predictions(model):
    graphs, y = toy_graphs(60)
    folds = stratified_folds(y, 3, seed=0)
    flipped = y.copy()
    flipped[folds[0].test] ^= 1
    overrides = {"dataset": "tu", "dataset.folds": write_folds("folds.json", folds), "budget.max_epochs": 3}
    # Separate records, so that the second run cannot just read the first one's outcomes.
    (true,), (false,) = (
        run(model, overrides | {"dataset.path": write_tu(name, graphs, labels)}, runs_dir=f"runs_{name}")
        for name, labels in (("TRUE", y), ("FALSE", flipped))
    )
    assert (true.folds[0].selected, true.folds[0].validation) == (false.folds[0].selected, false.folds[0].validation)
    assert_array_equal(predictions(true.folds[0], "runs_TRUE"), predictions(false.folds[0], "runs_FALSE"))
    assert true.folds[0].score == pytest.approx(100 - false.folds[0].score)
    assert not np.array_equal(predictions(true.folds[1], "runs_TRUE"), predictions(false.folds[1], "runs_FALSE"))


@pytest.mark.parametrize(("model", "budget"), [("wl", "paper"), ("sp", "paper"), ("gin", "quick")])
def test_shuffled_labels_score_at_chance(model, budget):
    task = mutag().task
    balanced = np.concatenate([np.flatnonzero(task.y == label)[:63] for label in (0, 1)])
    graphs, y = as_networkx(task.graphs.take(balanced)), task.y[balanced]

    def mean(name, labels):
        overrides = {"dataset": "tu", "dataset.path": write_tu(name, graphs, labels), "protocol.repeats": 1}
        return run(model, overrides | {"budget.max_epochs": 10}, budget=budget)[0].mean

    three_standard_errors = 3 * 50 / np.sqrt(len(y))
    assert abs(mean("SHUFFLED", np.random.RandomState(0).permutation(y)) - 50) < three_standard_errors
    assert mean("TRUE", y) - 50 > three_standard_errors
