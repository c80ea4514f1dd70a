"""What the record keeps of a dataset, so that held-out predictions can be exported without it."""

from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.targets import Targets


@dataclass(frozen=True, eq=False)
class Labels:
    targets: Targets
    ids: list[str]
    y: np.ndarray  # or, where links are predicted, all the edges [edges, 2] among the nodes `ids`

    @cached_property
    def key(self) -> str:
        return digest(asdict(self.targets), self.ids, self.y)

    def of(self, predicted: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """The columns that name what a trial `predicted`, and its true values."""
        names = np.array(self.ids, object)
        if predicted.ndim == 1:
            return {"id": names[predicted]}, self.y[predicted]
        linked = np.isin(predicted @ [len(names), 1], self.y @ [len(names), 1])
        return {"source": names[predicted[:, 0]], "target": names[predicted[:, 1]]}, linked[:, None].astype(float)
