"""The TU format (Morris et al. 2020): comma-separated text files, in a folder or a zip archive."""

import hashlib
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, NoReturn

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.errors import DataError, one_line

PARTS = ("A", "graph_indicator", "graph_labels", "node_labels", "node_attributes", "edge_labels", "edge_attributes")
REQUIRED = PARTS[:3]


@dataclass(frozen=True)
class RawGraphs:
    """A dataset as its files have it, with nodes in the order of their graphs and numbered from 0."""

    sizes: np.ndarray  # [graphs]
    pairs: np.ndarray  # [pairs, 2]
    y: np.ndarray  # [graphs], indices into `classes`
    classes: tuple[str, ...]
    node_labels: np.ndarray | None  # [nodes, columns], and so on
    node_attributes: np.ndarray | None
    edge_labels: np.ndarray | None
    edge_attributes: np.ndarray | None


class TUFiles:
    """The files of one dataset, wherever in the folder or archive they lie."""

    def __init__(self, path: Path, name: str | None = None) -> None:
        self.path = path
        if path.is_dir():
            members = [file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()]
        elif zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                members = archive.namelist()
        else:
            raise DataError(f"{path} is neither a folder nor a whole zip archive. Give one with NAME_A.txt in it.")

        # macOS adds a "._NAME" twin of each file to the archives that it makes.
        by_name = {member.lower(): member for member in members if not PurePosixPath(member).name.startswith("._")}
        stems = sorted(member[: -len("_A.txt")] for lower, member in by_name.items() if lower.endswith("_a.txt"))
        stems = [stem for stem in stems if name and PurePosixPath(stem).name.lower() == name.lower()] or stems
        if not stems:
            raise DataError(f"{path} holds no NAME_A.txt, the edge list of a TU dataset. Check the path.")
        if len(stems) > 1:
            raise DataError(f"{path} holds several datasets ({', '.join(stems)}). Point dataset.path at one of them.")

        self.name = PurePosixPath(stems[0]).name
        wanted = {part: f"{stems[0]}_{part}.txt".lower() for part in PARTS}
        self.members = {part: by_name[file] for part, file in wanted.items() if file in by_name}
        for part in REQUIRED:
            if part not in self.members:
                raise DataError(f"{path} lacks {self.name}_{part}.txt, which a classification dataset needs. Add it.")

    def fingerprint(self) -> str:
        """Of the bytes on disk."""
        files = {part: self.path / name for part, name in self.members.items()} if self.path.is_dir() else {}
        digests = {}
        for part, file in (files or {self.members["A"]: self.path}).items():
            with file.open("rb") as stream:
                digests[part] = hashlib.file_digest(stream, "sha256").hexdigest()
        return digest(digests)

    @contextmanager
    def open(self, part: str) -> Iterator[IO[bytes]]:
        try:
            if self.path.is_dir():
                with (self.path / self.members[part]).open("rb") as stream:
                    yield stream
            else:
                with zipfile.ZipFile(self.path) as archive, archive.open(self.members[part]) as member:
                    yield member
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
            raise DataError(f"Cannot read {self.where(part)} ({one_line(error)}). Get a fresh copy.") from error
        except UnicodeDecodeError as error:
            raise DataError(f"{self.where(part)} is not UTF-8 text. Save it as UTF-8.") from error

    def where(self, part: str) -> str:
        return f"{PurePosixPath(self.members[part]).name} in {self.path}"

    def rows(self, part: str) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, each with its number."""
        with self.open(part) as stream:
            lines = stream.read().decode("utf-8-sig").splitlines()
        return ((number, line.strip()) for number, line in enumerate(lines, start=1) if line.strip())

    def refuse(self, part: str, row: int, problem: str) -> NoReturn:
        number, line = next(islice(self.rows(part), row, None))
        raise DataError(f"{self.where(part)}, line {number} ({line[:60]!r}): {problem}")


def read_tu(files: TUFiles) -> RawGraphs:
    y, classes = _read_classes(files)
    graph = _read_numbers(files, "graph_indicator", np.int64, columns=1)[:, 0] - 1
    for row in np.flatnonzero((graph < 0) | (graph >= len(y)))[:1]:
        files.refuse(
            "graph_indicator", row, f"graph ids run from 1 to {len(y)}, one per graph label. Mend either file."
        )
    if graph.max(initial=-1) + 1 < len(y):
        raise DataError(
            f"{files.where('graph_labels')} has {len(y)} labels, but the graph indicator ends at graph "
            f"{graph.max(initial=-1) + 1}. Give one label per graph, with no header."
        )

    pairs = _read_numbers(files, "A", np.int64, columns=2) - 1
    for row in np.flatnonzero(((pairs < 0) | (pairs >= len(graph))).any(axis=1))[:1]:
        files.refuse(
            "A", row, f"node ids run from 1 to {len(graph)}, one per line of the graph indicator. Mend either."
        )
    for row in np.flatnonzero(graph[pairs[:, 0]] != graph[pairs[:, 1]])[:1]:
        files.refuse("A", row, "this edge joins two different graphs. Number the nodes across the whole dataset.")

    def optional(part: str, dtype: type, like: str, rows: int, order: np.ndarray | slice) -> np.ndarray | None:
        if part not in files.members:
            return None
        values = _read_numbers(files, part, dtype)
        if len(values) != rows:
            raise DataError(
                f"{files.where(part)} has {len(values)} rows, but {files.name}_{like}.txt has {rows}. "
                "They must match line by line."
            )
        return values[order]

    order = np.argsort(graph, kind="stable")
    return RawGraphs(
        sizes=np.bincount(graph, minlength=len(y)),
        pairs=np.argsort(order).astype(np.int32)[pairs],
        y=y,
        classes=classes,
        node_labels=optional("node_labels", np.int64, "graph_indicator", len(graph), order),
        node_attributes=optional("node_attributes", np.float32, "graph_indicator", len(graph), order),
        edge_labels=optional("edge_labels", np.int64, "A", len(pairs), slice(None)),
        edge_attributes=optional("edge_attributes", np.float32, "A", len(pairs), slice(None)),
    )


def _read_classes(files: TUFiles) -> tuple[np.ndarray, tuple[str, ...]]:
    """Whole numbers are ordered by value, and other names by their text."""
    names = [line.strip('"') for _, line in files.rows("graph_labels")]
    whole = [re.fullmatch(r"([+-]?\d+)(\.0*)?", name) for name in names]
    if any(whole) and not all(whole):
        files.refuse("graph_labels", whole.index(None), "other lines hold whole numbers. Give each graph one class.")
    classes, y = np.unique([int(match[1]) for match in whole if match] or names, return_inverse=True)
    if len(classes) < 2:
        raise DataError(f"{files.where('graph_labels')} names fewer than two classes. Give each graph its class.")
    return y.astype(np.int64), tuple(map(str, classes))


def _read_numbers(files: TUFiles, part: str, dtype: type, columns: int | None = None) -> np.ndarray:
    import pandas as pd  # slow to import, and not needed once a dataset is cached

    try:
        with files.open(part) as stream, np.errstate(all="ignore"):
            values: np.ndarray = pd.read_csv(stream, header=None, dtype=dtype, skipinitialspace=True).to_numpy()
        if np.isfinite(values).all() and values.dtype == dtype and columns in (None, values.shape[1]):
            return values
    except pd.errors.EmptyDataError:
        return np.zeros((0, columns or 1), dtype)
    except (ValueError, OverflowError):
        pass

    kind = "whole" if dtype is np.int64 else "finite"
    for row, (_, line) in enumerate(files.rows(part)):
        fields = line.split(",")
        columns = columns or len(fields)
        if len(fields) != columns or not all(_is_number(field, whole=dtype is np.int64) for field in fields):
            expected = f"{columns} {kind} numbers separated by commas" if columns > 1 else f"one {kind} number"
            files.refuse(part, row, f"expected {expected}. Mend or remove the line.")
    raise DataError(f"{files.where(part)} is not a table of {kind} numbers separated by commas. Save it as one.")


def _is_number(field: str, *, whole: bool) -> bool:
    try:
        value = float(field.strip().strip('"'))
    except ValueError:
        return False
    return value.is_integer() and abs(value) < 2**63 if whole else abs(value) <= float(np.finfo(np.float32).max)
