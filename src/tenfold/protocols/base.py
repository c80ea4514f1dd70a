"""A protocol is a generator: it yields a round of trials, and is sent their outcomes in the same shape.

So it holds no cache, process or device, and one runner can interleave the rounds of many cells.
"""

from collections.abc import Generator
from dataclasses import dataclass

from tenfold.core.trials import Outcome, Trial


@dataclass(frozen=True)
class Assessed:
    """One outer fold."""

    tried: list[Outcome]  # one per candidate
    winner: int  # its index
    finals: list[Outcome]
    scores: list[float]  # of the final runs, on the test graphs


class NoScoreError(Exception):
    """The trials ran, but their outcomes give no honest score."""


Rounds = Generator[list[list[Trial]], list[list[Outcome]], list[Assessed]]
