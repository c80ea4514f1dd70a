"""Timing whole commands by the wall clock, start-up included."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tenfold.api.catalog import Catalog
from tenfold.data.dataset import Dataset, load_dataset
from tenfold.data.spec import DatasetSpec

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Timed:
    seconds: float
    result: dict[str, Any]


def timed(*arguments: object, cache: Path | None = None) -> Timed:
    """Run Python with `arguments`, and read the JSON that it prints, if it prints any."""
    environment = os.environ | (
        {"TENFOLD_CACHE": str(cache), "TORCHINDUCTOR_CACHE_DIR": str(cache / "i")} if cache else {}
    )
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *map(str, arguments)], env=environment, stdout=subprocess.PIPE, check=True)
    return Timed(time.perf_counter() - start, json.loads(done.stdout) if done.stdout.startswith(b"{") else {})


def named_dataset(name: str) -> Dataset:
    return load_dataset(DatasetSpec(**Catalog().get("dataset", name)[1]))


def write_folds(dataset: Dataset, path: Path) -> Path:
    entries = [
        {"test": f.test.tolist(), "model_selection": [{"train": f.train.tolist(), "validation": f.valid.tolist()}]}
        for f in dataset.folds
    ]
    path.write_text(json.dumps(entries))
    return path


def report(work: str, baseline: float, ours: float, remark: str = "") -> None:
    print(f"| {work} | {baseline:.3g} | {ours:.3g} | {baseline / ours:.1f}x | {remark} |", flush=True)
