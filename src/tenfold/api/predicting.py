"""Scoring new graphs with a saved model."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd

from tenfold.api.catalog import Catalog
from tenfold.api.graphs import GraphSet, from_graphs
from tenfold.api.saved import Saved, read_model
from tenfold.core.building import locate
from tenfold.core.errors import DataError
from tenfold.core.metrics import METRICS
from tenfold.core.task import Problem
from tenfold.core.wording import count, some
from tenfold.data.dividing import divided_as
from tenfold.data.raw import Unlabelled
from tenfold.data.smiles import from_smiles
from tenfold.data.unlabelled import read_unlabelled
from tenfold.learners.base import LEARNERS, LearnerType
from tenfold.learners.calibration import calibrated

log = logging.getLogger(__name__)


def predict(
    model: str | Path,
    graphs: str | Path | GraphSet | Iterable[Any],
    *,
    config_dir: str | Path | None = None,
    smiles: str | None = None,
) -> pd.DataFrame:
    """One row for each row of `graphs`, in order: its class with probabilities, or its values in their own units.

    `graphs` is a file, a list of SMILES, or what `from_graphs` takes. `smiles` names a file's column. A row that gives
    no graph has no prediction, and says why under `problem`.
    """
    saved, arrays = read_model(Path(model).expanduser(), Catalog(config_dir))
    new = _read(graphs, saved, smiles)
    if not new.problems:
        raise DataError(f"{graphs} holds nothing to predict. Give it at least one row.")
    if (saved.encoding.features == "atoms") > new.graphs.molecular:
        raise DataError("The model was fitted on molecules. Give it a table of SMILES.")

    read = np.array([not problem for problem in new.problems])
    scores = np.zeros((0, saved.targets.outputs))
    if read.any():
        encoding = saved.encoding.for_kernels() if saved.learner == "svm" else saved.encoding
        problem = Problem(
            encoding.apply(divided_as(new.graphs, encoding.one_hot)), saved.targets, METRICS[saved.metric]
        )
        scores = cast(LearnerType, locate(LEARNERS[saved.learner])).predict(arrays, saved.candidate, problem)
    columns = saved.targets.columns(calibrated(scores, saved.calibration), logits=True)
    frame = pd.DataFrame(new.columns).join(pd.DataFrame(columns, np.flatnonzero(read)).infer_objects())
    if read.all():
        return frame
    log.warning("No prediction for %s: %s.", count(int((~read).sum()), "row"), some(frame["id"][~read]))
    return frame.assign(problem=new.problems)


def _read(graphs: Any, saved: Saved, smiles: str | None) -> Unlabelled:
    if isinstance(graphs, pd.DataFrame):
        names = {str(name).strip().lower(): name for name in graphs.columns}
        if (wanted := (smiles or saved.columns["smiles"] or "smiles").lower()) not in names:
            raise DataError(f"The table has no column {wanted!r}. Name its column of SMILES with smiles=.")
        graphs = graphs[names[wanted]]
    if not isinstance(graphs, str | Path | GraphSet):
        listed = list(graphs)
        if any(isinstance(each, str) for each in listed):
            return from_smiles([each if isinstance(each, str) else "" for each in listed])
        graphs = from_graphs(listed)
    path = graphs.path if isinstance(graphs, GraphSet) else Path(graphs).expanduser()
    return read_unlabelled(path, "smiles" if saved.encoding.features == "atoms" else "tu", saved.columns, smiles)
