"""The cache of parsed datasets, named by the bytes that they came from and the code that read them."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.files import cache_folder, cached_folder
from tenfold.core.graphs import Graphs, from_lines, open_graphs, to_lines
from tenfold.core.source import fingerprint_modules
from tenfold.core.targets import Targets, parse_targets
from tenfold.core.wording import count
from tenfold.data.features import Encoding, content_digest, parse_encoding
from tenfold.data.raw import RawGraphs, Reader, self_loop_warnings
from tenfold.data.spec import DatasetSpec
from tenfold.data.twins import twin_groups


@dataclass(frozen=True)
class Packed:
    """A `Reading` whose graphs are ready for learners."""

    graphs: Graphs
    y: np.ndarray
    targets: Targets
    ids: list[str]
    splitting: dict[str, np.ndarray]
    twins: np.ndarray  # see `twin_groups`
    encoding: Encoding
    carries: list[str]  # what the files hold beside the structure and the node labels
    content: str  # see `content_digest`
    left_out: dict[str, list[int]]
    warnings: list[str]


def load_packed(reader: Reader, spec: DatasetSpec) -> Packed:
    code = fingerprint_modules([__name__, type(reader).__module__])
    folder = cache_folder() / "graphs" / digest(reader.fingerprint(), spec.reading(), code)
    if folder.exists():
        try:
            return _open(folder)
        except (OSError, ValueError, EOFError, KeyError, BadZipFile):
            shutil.rmtree(folder, ignore_errors=True)
    _save(reader, spec, folder)
    return _open(folder)


def _save(reader: Reader, spec: DatasetSpec, folder: Path) -> None:
    reading = reader.read()
    raw = reading.graphs
    encoding = Encoding.of(raw, "attributes" if spec.are_sets else spec.features, reader.name)
    graphs = encoding.apply(raw)
    about = {
        "targets": asdict(reading.targets),
        "encoding": asdict(encoding),
        "carries": [
            part.replace("_", " ")
            for part in ("node_attributes", "edge_labels", "edge_attributes")
            if getattr(raw, part) is not None and not raw.molecular
        ],
        "content": reading.content or content_digest(raw, graphs, reading.y),
        "left_out": reading.left_out,
        "warnings": reading.warnings + _oddities(raw) * (not spec.are_sets),
        "fingerprint": graphs.fingerprint,
    }
    ids = to_lines(" ".join(name.splitlines()) for name in reading.ids)
    per_graph: dict[str, Any] = {"y": reading.y, "ids": ids, "twins": twin_groups(graphs), **reading.splitting}
    with cached_folder(folder) as draft:
        graphs.save(draft)
        np.savez(draft / "labels.npz", **per_graph)
        (draft / "about.json").write_text(json.dumps(about))


def _oddities(raw: RawGraphs) -> list[str]:
    empty = int((raw.sizes == 0).sum())
    found = {
        f"{count(empty, 'graph')} without nodes, which no model can tell apart": empty,
        "no graph has an edge": not len(raw.pairs),
    }
    return self_loop_warnings(raw.pairs) + [text for text, number in found.items() if number]


def _open(folder: Path) -> Packed:
    about = json.loads((folder / "about.json").read_bytes())
    graphs = open_graphs(folder)
    if graphs.fingerprint != about.pop("fingerprint"):
        raise ValueError(f"{folder} changed after it was written")
    with np.load(folder / "labels.npz") as stored:
        arrays = dict(stored)
    y, ids, twins = arrays.pop("y"), from_lines(arrays.pop("ids")), arrays.pop("twins")
    targets, encoding = parse_targets(about.pop("targets")), parse_encoding(about.pop("encoding"))
    return Packed(graphs, y, targets, ids, arrays, twins, encoding, **about)
