import numpy as np
import pytest
from helpers import plan, run
from oracles import for_grakel
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from toys import as_networkx, classes, mutag, packed, toy_graphs

from tenfold.core.trials import Trial
from tenfold.learners.base import Hardware
from tenfold.learners.grams import cached_gram
from tenfold.learners.svm import SVMLearner


def test_a_cell_equals_grakel_under_scikit_learns_grid_search():
    grakel = pytest.importorskip("grakel")
    (cell,) = run("sp", {"dataset": "mutag"}, budget="paper")
    dataset = mutag()
    graphs = for_grakel(as_networkx(dataset.task.graphs))
    gram, y = grakel.ShortestPath(normalize=True).fit_transform(graphs), dataset.task.y
    for fold, result in zip(dataset.folds, cell.folds, strict=True):
        known = fold.known
        holdout = [(np.searchsorted(known, fold.train), np.searchsorted(known, fold.valid))]
        # Descending, because scikit-learn gives ties to the first candidate.
        search = GridSearchCV(SVC(kernel="precomputed"), {"C": [1e3, 1e2, 10, 1, 0.1, 1e-2, 1e-3]}, cv=holdout)
        search.fit(gram[np.ix_(known, known)], y[known])
        assert result.selected == search.best_params_
        assert result.score == pytest.approx(100 * search.score(gram[np.ix_(fold.test, known)], y[fold.test]))


def test_a_class_that_training_lacks_is_never_predicted():
    graphs, y = toy_graphs(30)
    task = classes(packed(graphs), 2 * y, "abc")
    candidate = plan("wl").candidates[-1]
    trial = Trial(candidate, 0, task.labelled(np.arange(30)), predict=np.arange(30))
    (outcome,) = SVMLearner(task.problem, [candidate], Hardware()).fit([trial])
    assert outcome.predictions.argmax(1).tolist() == task.y.tolist()


def test_many_classes_are_predicted_as_by_libsvm():
    task = classes(packed(toy_graphs(200)[0]), np.arange(200) % 7, "abcdefg")
    candidate, train, test = plan("sp").candidates[-1], np.arange(100), np.arange(100, 200)
    trial = Trial(candidate, 0, task.labelled(train), predict=test)
    (outcome,) = SVMLearner(task.problem, [candidate], Hardware()).fit([trial])
    gram = cached_gram(candidate["kernel"], task.graphs)
    svm = SVC(kernel="precomputed", C=candidate["C"]).fit(gram[:100, :100], task.y[train])
    assert outcome.predictions.argmax(1).tolist() == svm.predict(gram[100:, :100]).tolist()


def test_a_capped_solver_is_noted():
    (cell,) = run("wl", {"dataset": "mutag", "model.max_iter": 2})
    assert cell.notes == ["10 of 10 final fits stopped at max_iter"]
