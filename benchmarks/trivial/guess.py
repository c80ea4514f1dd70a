"""A model that costs nothing."""

import numpy as np

from tenfold.core.graphs import Graphs


class Sizes:
    def __call__(self, graphs: Graphs) -> np.ndarray:
        return graphs.sizes[:, None]


class Guess:
    classes_ = np.arange(2)

    def __init__(self, variant: int, first: int, second: int) -> None:
        pass

    def fit(self, x: np.ndarray, y: np.ndarray) -> "Guess":
        return self

    def predict(self, x: np.ndarray) -> np.ndarray:
        return np.ones(len(x))
