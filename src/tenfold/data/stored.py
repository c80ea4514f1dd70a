"""Graphs that came from Python, kept as one file of arrays so that a command can read them again."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.errors import DataError, one_line, require_readable
from tenfold.core.files import cache_folder, staged, writing
from tenfold.data.archive import Archive
from tenfold.data.labels import numeric_targets, read_graph_targets, unnamed
from tenfold.data.raw import RawGraphs, Reading, Unlabelled, numbered
from tenfold.data.spec import DatasetSpec
from tenfold.data.values import Column

FORMAT = 1


def store(
    name: str, raw: RawGraphs, per_graph: dict[str, np.ndarray], targets: list[str], path: Path | None = None
) -> Path:
    """`per_graph` may hold `y` [graphs, targets], `ids` and `groups`. Without a `path` it goes to the cache."""
    parts = {field.name: getattr(raw, field.name) for field in fields(raw) if field.name != "extras"}
    arrays: dict[str, Any] = {key: value for key, value in parts.items() if isinstance(value, np.ndarray)}
    about = {
        "format": FORMAT,
        "name": name,
        "targets": targets,
        "raw": {key: value for key, value in parts.items() if key not in arrays},
    }
    arrays |= raw.extras | per_graph
    if path and path.exists() and "about.npy" not in Archive(path).sizes:
        raise DataError(f"{path} exists, and is not a file of tenfold.from_graphs. Choose another path.")
    path = path or cache_folder() / "objects" / f"{digest(about, sorted(arrays), *arrays.values())}.npz"
    with writing(path), staged(path) as draft, draft.open("wb") as file:
        np.savez(file, about=json.dumps(about), **arrays)
    return path


class StoredReader:
    def __init__(self, path: Path, spec: DatasetSpec) -> None:
        self.path, self.spec, self.archive = path, spec, Archive(path)
        self.archive.require_within_limit(self.archive.sizes)
        self.about = json.loads(str(self._arrays("about")["about"]))
        require_readable(path, self.about["format"], FORMAT)
        self.name = self.about["name"]

    def fingerprint(self) -> str:
        return self.archive.fingerprint(self.archive.sizes)

    def read(self) -> Reading:
        graphs, arrays = self._read_graphs()
        if "y" not in arrays:
            raise DataError(
                f"The graphs of {self.name} have no targets. Give each a `y`, or use from_graphs(graphs, y)."
            )
        y = arrays["y"]
        if y.shape[1] > 1 and y.dtype.kind != "U":
            y, targets = numeric_targets(y.astype(np.float64), self.spec.task, self.about["targets"])
        else:
            names = self.about["targets"] or unnamed(y.shape[1], "y")
            columns = [
                Column(name, [*map(str, cells)], lambda row: f"Graph {row}", self.spec, decimal="point")
                for name, cells in zip(names, y.T, strict=True)
            ]
            y, targets = read_graph_targets(columns, self.spec.task)
        groups = {"groups": arrays["groups"]} if "groups" in arrays else {}
        return Reading(graphs, y, targets, self._ids(arrays), groups)

    def read_unlabelled(self) -> Unlabelled:
        graphs, arrays = self._read_graphs()
        return Unlabelled(graphs, {"id": self._ids(arrays)}, [""] * len(graphs.sizes))

    @staticmethod
    def _ids(arrays: dict[str, np.ndarray]) -> list[str]:
        return arrays["ids"].tolist() if "ids" in arrays else numbered(len(arrays["sizes"]))

    def _read_graphs(self) -> tuple[RawGraphs, dict[str, np.ndarray]]:
        arrays = self._arrays()
        own = {field.name: arrays[field.name] for field in fields(RawGraphs) if field.name in arrays}
        extras = {name: values for name, values in arrays.items() if "." in name}
        return RawGraphs(**self.about["raw"] | own, extras=extras), arrays

    def _arrays(self, *names: str) -> dict[str, np.ndarray]:
        try:
            with np.load(self.path) as stored:
                return {name: stored[name] for name in names or stored.files}
        except (OSError, ValueError, KeyError, EOFError, TypeError, BadZipFile) as error:
            raise DataError(
                f"{self.path} is not a file of tenfold.from_graphs ({one_line(error)}). Write it again."
            ) from error
