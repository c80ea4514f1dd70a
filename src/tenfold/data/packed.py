"""The cache of parsed datasets, named by the bytes that they came from and the code that read them."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.errors import DataError
from tenfold.core.files import cache_folder, staged
from tenfold.core.graphs import open_graphs
from tenfold.core.source import fingerprint_modules
from tenfold.core.task import Task
from tenfold.data.features import choose_features, content_digest, featurise
from tenfold.data.tu import TUFiles, read_tu
from tenfold.data.twins import twin_groups


@dataclass(frozen=True)
class Packed:
    task: Task
    features: str  # never `auto`
    has_node_labels: bool
    content: str  # see `content_digest`
    twins: np.ndarray  # see `twin_groups`


def load_packed(files: TUFiles, features: str) -> Packed:
    folder = cache_folder() / "graphs" / digest(files.fingerprint(), features, fingerprint_modules([__name__]))
    if folder.exists():
        try:
            return _open(folder)
        except (OSError, ValueError, EOFError, KeyError):
            shutil.rmtree(folder, ignore_errors=True)
    _save(files, features, folder)
    return _open(folder)


def _save(files: TUFiles, features: str, folder: Path) -> None:
    raw = read_tu(files)
    features = choose_features(raw, features, files.name)
    graphs = featurise(raw, features)
    about = {
        "classes": raw.classes,
        "y": raw.y.tolist(),
        "features": features,
        "has_node_labels": raw.node_labels is not None,
        "content": content_digest(raw, graphs),
        "twins": twin_groups(graphs).tolist(),
        "fingerprint": graphs.fingerprint,
    }
    try:
        with staged(folder) as draft:
            draft.mkdir()
            graphs.save(draft)
            (draft / "about.json").write_text(json.dumps(about))
    except OSError as error:
        raise DataError(f"Cannot write to {cache_folder()} ({error}). Set TENFOLD_CACHE to another folder.") from error


def _open(folder: Path) -> Packed:
    about = json.loads((folder / "about.json").read_bytes())
    graphs = open_graphs(folder)
    if graphs.fingerprint != about["fingerprint"]:
        raise ValueError(f"{folder} changed after it was written")
    task = Task(graphs, np.array(about["y"], np.int64), tuple(about["classes"]))
    return Packed(task, about["features"], about["has_node_labels"], about["content"], np.array(about["twins"]))
