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
    y: np.ndarray

    @cached_property
    def key(self) -> str:
        return digest(asdict(self.targets), self.ids, self.y)
