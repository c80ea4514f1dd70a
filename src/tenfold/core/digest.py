"""Digests of values, and the seeds that derive from them. Equal on every machine."""

import hashlib
import json

import numpy as np


def digest(*parts: object) -> str:
    """128 bits, in hex, that identify arrays and JSON-like values."""
    state = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            state.update(f"{part.dtype.str}{part.shape}".encode())
            state.update(np.ascontiguousarray(part).reshape(-1).view(np.uint8).data)
        else:
            state.update(json.dumps(part, sort_keys=True).encode())
        state.update(b"\0")
    return state.hexdigest()[:32]


def derive_seed(*parts: object) -> int:
    return int(digest(*parts)[:8], 16)


def scramble(values: np.ndarray) -> np.ndarray:
    """The SplitMix64 bijection. A sum of scrambled integers identifies their multiset."""
    z = values.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def paired(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A 64-bit name for each ordered pair of integers."""
    return scramble(scramble(first) + second.astype(np.uint64))
