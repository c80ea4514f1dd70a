"""Cells that no run has made, for testing what tables do with them."""

import uuid

import numpy as np

from tenfold.record.cell import Cell, FoldResult


def made_up_cell(model, scores, dataset="nci1", budget="paper", **fields):
    learner = "svm" if model in ("wl", "sp", "gr") else "neural"
    folds = [
        FoldResult(score, [score], score + 1, {"C": n % 2}, [], 90, 10, score - 5) for n, score in enumerate(scores)
    ]
    changes = {f"model.{key}": value for key, value in fields.get("model_changes", {}).items()}
    defaults = {
        "id": uuid.uuid4().hex[:16],
        "metric": "accuracy",
        "status": "complete" if folds else "incomplete",
        "protocol": "errica",
        "learner": learner,
        "inputs": "node labels",
        "fold_origin": "the folds of Errica et al.",
        "majority": 50.0,
        "candidates": 2,
        "config": {"model": {"candidates": [{"network": {"steps": 2}}]}, "seed": 0},
        "overrides": {"dataset": dataset, "model": model, "budget": budget} | changes | fields.get("settings", {}),
        "versions": {},
        "seconds": 10.0,
    }
    fingerprints = {"data": "d", "folds": "f", "code": "c", "search": "s"} | fields.pop("fingerprints", {})
    return Cell(
        dataset=dataset, model=model, budget=budget, folds=folds, fingerprints=fingerprints, **defaults | fields
    )


def around(mean, seed=0, spread=1.0):
    """Ten fold scores with exactly this mean."""
    noise = np.random.RandomState(seed).normal(0, spread, 10)
    return (mean + noise - noise.mean()).tolist()
