"""A kernel in the manner of GraKeL and scikit-learn: graphs in, their Gram matrix out."""

from collections import Counter

import numpy as np
from sklearn.feature_extraction import DictVectorizer


class DegreeKernel:
    """Counts the nodes of each label and degree. Degrees above `cap` count as `cap`."""

    def __init__(self, cap: int) -> None:
        self.cap = cap

    def fit_transform(self, graphs: list) -> np.ndarray:
        counts = [
            Counter((labels[node], min(degree, self.cap)) for node, degree in enumerate(adjacency.sum(axis=1)))
            for adjacency, labels, _edge_labels in graphs
        ]
        features = DictVectorizer(sparse=False).fit_transform(counts)
        return features @ features.T
