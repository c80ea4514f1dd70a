"""Flat arrays that are cut into segments, such as each graph's nodes."""

from collections.abc import Iterable

import numpy as np


def pointers(counts: Iterable[int] | np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(np.asarray(counts, np.int64))])


def gather_segments(starts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lay the ranges `starts[i] + (0…counts[i])` end to end: their new pointers, and their elements."""
    ptr = pointers(counts)
    return ptr, np.arange(ptr[-1]) + np.repeat(starts - ptr[:-1], counts)


def segment_sums(values: np.ndarray, ptr: np.ndarray) -> np.ndarray:
    """The sum of each `values[ptr[i]:ptr[i + 1]]` modulo 2⁶⁴; 0 for an empty segment."""
    running = np.zeros(len(values) + 1, np.uint64)
    np.cumsum(values, out=running[1:])
    return np.diff(running[ptr])


def chunks(count: int, size: int) -> list[np.ndarray]:
    """0…count − 1, `size` at a time."""
    return np.split(np.arange(count), range(size, count, size))
