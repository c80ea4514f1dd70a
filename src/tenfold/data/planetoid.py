"""The citation graphs as Yang, Cohen and Salakhutdinov (2016) publish them: pickles, of which only arrays are read."""

import logging
import pickle
import re
from collections import defaultdict
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from scipy import sparse

from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError, DataError, one_line
from tenfold.core.targets import Targets
from tenfold.core.wording import listed
from tenfold.data.archive import Archive
from tenfold.data.download import data_folders, download, existing, find
from tenfold.data.links import distinct_edges
from tenfold.data.numbers import NumberFile
from tenfold.data.raw import OneGraph, numbered
from tenfold.data.spec import DatasetSpec

log = logging.getLogger(__name__)
STRUCTURE, FEATURES = ("graph", "y", "ally", "ty", "test.index"), ("allx", "tx")
VALIDATION_NODES = 500


class _Sparse:
    """Takes the fields of a pickled `csr_matrix`, so that they are checked before SciPy trusts them."""

    def dense(self) -> np.ndarray:
        fields = vars(self)
        matrix = sparse.csr_matrix((fields["data"], fields["indices"], fields["indptr"]), fields["_shape"])
        matrix.check_format(full_check=True)
        return np.asarray(matrix.toarray())


def _plain_dtype(*arguments: Any) -> Any:
    if (dtype := np.dtype(*arguments)).kind not in "biuf":
        raise pickle.UnpicklingError(f"it holds an array of {dtype}, and only numbers are admitted")
    return dtype


ADMITTED = {
    r"numpy\._?core\.multiarray\._reconstruct": lambda *_: np.empty(0),
    r"numpy\.ndarray": None,  # only ever an argument of the above
    r"numpy\.dtype": _plain_dtype,
    r"scipy\.sparse\._?csr\.csr_matrix": _Sparse,
    r"collections\.defaultdict": defaultdict,
    r"(__builtin__|builtins)\.list": list,
}


class ArrayUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        for pattern, stand_in in ADMITTED.items():
            if re.fullmatch(pattern, f"{module}.{name}"):
                return stand_in
        raise pickle.UnpicklingError(f"it names {module}.{name}, and only arrays are admitted")


def read_planetoid(spec: DatasetSpec) -> OneGraph:
    archive = Archive(_locate(spec))
    name, members = _members(archive, spec.name)
    archive.require_within_limit(members.values())
    parts = {part: _load(archive, member, part) for part, member in members.items()}
    try:
        graph = _assemble(spec.name or name, parts)
    except (ValueError, IndexError, TypeError, AttributeError) as error:
        raise DataError(f"The files in {archive.path} do not fit ({one_line(error)}). Get fresh copies.") from error
    found = {"structure": digest(distinct_edges(graph.pairs), graph.y, *graph.split.values()), "x": digest(graph.x)}
    for key, expected in spec.expect.items() if spec.verify else ():
        if found.get(key) != expected:
            raise DataError(
                f"{archive.path} is not the published {spec.name} ({key}: {found.get(key)}, expected {expected}). "
                "Replace it, or add dataset.verify=false."
            )
    return graph


def _locate(spec: DatasetSpec) -> Path:
    if spec.path:
        return existing(spec.path, "dataset.path", "a folder of Planetoid's ind.* files")
    if not spec.name:
        raise ConfigError("Which dataset? Set dataset.path=… to a folder of Planetoid's ind.* files.")
    files = {part: f"ind.{spec.name.lower()}.{part}" for part in (*STRUCTURE, *FEATURES)}
    folder = f"planetoid/{spec.name}/raw"
    for found in (root / folder for root in data_folders()):
        if all((found / file).exists() for file in files.values()):
            return found
    if bare := find(f"planetoid/{spec.name}-no-features"):
        log.warning("Using %s, a copy of %s without its features.", bare, spec.name)
        return bare

    def verify(part: str, draft: Path) -> None:
        _load(Archive(draft), draft.name, part)

    for part, file in files.items():
        path = download(f"{spec.url.rstrip('/')}/{file}", f"{folder}/{file}", partial(verify, part))
    return path.parent


def _members(archive: Archive, name: str | None) -> tuple[str, dict[str, str]]:
    """The dataset's name in its files, and the file of each part."""
    by_name: dict[str, dict[str, str]] = defaultdict(dict)
    for member in archive.sizes:
        if match := re.fullmatch(r"ind\.(.+)\.(graph|y|ally|ty|test\.index|allx|tx)", PurePosixPath(member).name):
            by_name[match[1]][match[2]] = member
    if len(by_name) > 1 and not name:
        raise ConfigError(f"{archive.path} holds {listed(by_name)}. Choose one with dataset.name=….")
    name = (name or next(iter(by_name), "NAME")).lower()
    wanted = STRUCTURE + FEATURES * any(part in by_name[name] for part in FEATURES)
    if missing := [f"ind.{name}.{part}" for part in wanted if part not in by_name[name]]:
        raise DataError(f"{archive.path} lacks {listed(missing)}. Set dataset.path to a folder that has them.")
    return name, by_name[name]


def _load(archive: Archive, member: str, part: str) -> Any:
    if part == "test.index":
        return NumberFile(archive, member).read(np.int64, 1)[:, 0]
    with archive.open(member) as stream:
        try:
            found = ArrayUnpickler(stream, encoding="latin1").load()
            return found.dense() if isinstance(found, _Sparse) else found
        except Exception as error:  # a damaged pickle may raise anything
            raise DataError(f"Cannot read {archive.where(member)} ({one_line(error)}). Get a fresh copy.") from error


def _assemble(name: str, parts: dict[str, Any]) -> OneGraph:
    """CiteSeer's test nodes have gaps between them. Those nodes have neither features nor a label."""
    test, train = parts["test.index"], len(parts["y"])
    listed_nodes = np.concatenate([np.arange(len(parts["ally"])), test])
    pairs = np.array([(v, u) for v, neighbours in parts["graph"].items() for u in neighbours], np.int64).reshape(-1, 2)
    count = len(parts["graph"])
    if len(np.unique(listed_nodes)) < len(listed_nodes) or not set(np.append(pairs, listed_nodes)) <= set(range(count)):
        raise ValueError("a node is listed twice, or is not in the graph")
    x = None
    if "allx" in parts:
        x = np.zeros((count, parts["allx"].shape[1]), np.float32)
        x[listed_nodes] = np.vstack([parts["allx"], parts["tx"]])
    classes = np.zeros((count, parts["ally"].shape[1]))
    classes[listed_nodes] = np.vstack([parts["ally"], parts["ty"]])
    labelled = np.flatnonzero(classes.any(axis=1))
    valid = np.arange(train, min(train + VALIDATION_NODES, len(parts["ally"])))
    split = {"train": np.arange(train), "valid": valid, "test": np.sort(test)}
    targets = Targets("classification", ("topic",), (tuple(numbered(classes.shape[1])),))
    return OneGraph(name, numbered(count), pairs, x, labelled, classes[labelled].argmax(axis=1), targets, split)
