"""Arrays inside JSON, exactly and compactly."""

import base64
import zlib
from typing import Any

import numpy as np


def encode(array: np.ndarray) -> dict[str, Any]:
    packed = base64.b64encode(zlib.compress(array.tobytes(), level=1)).decode()
    return {"dtype": array.dtype.str, "shape": array.shape, "zlib": packed}


def decode(plain: dict[str, Any]) -> np.ndarray:
    try:
        return np.frombuffer(zlib.decompress(base64.b64decode(plain["zlib"])), plain["dtype"]).reshape(plain["shape"])
    except zlib.error as error:
        raise ValueError(error) from error
