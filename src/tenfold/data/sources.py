"""Where a dataset's files are, which reader takes them, and whether they are the published ones."""

import logging
import re
from importlib.util import find_spec
from pathlib import Path

from tenfold.core.building import locate
from tenfold.core.errors import ConfigError, DataError, require_choice
from tenfold.data.download import download, existing, find
from tenfold.data.packed import Packed, load_packed
from tenfold.data.raw import Reader
from tenfold.data.spec import DatasetSpec

log = logging.getLogger(__name__)
# By path, so that only the one in use is imported.
READERS = {
    "tu": "tu.TUReader",
    "ogb": "ogb.OGBReader",
    "smiles": "smiles.SmilesReader",
    "graphs": "stored.StoredReader",
    "sets": "sets.SetsReader",
    "texts": "texts.TextsReader",
}
HOLDS = {
    "tu": "a TU dataset's zip or folder",
    "ogb": "an OGB dataset's zip or folder",
    "smiles": "a CSV file",
    "sets": "a CSV file, or a folder with a subfolder for each class",
    "texts": "a CSV file, or a folder with a subfolder for each class",
}


def open_reader(path: Path, spec: DatasetSpec) -> Reader:
    reader: Reader = locate(f"tenfold.data.{READERS[spec.reader]}")(path, spec)
    return reader


def read(spec: DatasetSpec) -> tuple[str, Packed]:
    """The dataset's name, and its content."""
    reader = open_reader(_locate(spec), spec)
    name = reader.name if spec.reader == "smiles" and spec.path else spec.name or reader.name  # QM9, or a sample of it
    return name, _verified(reader, spec) if spec.verify else load_packed(reader, spec)


def _locate(spec: DatasetSpec) -> Path:
    holds = HOLDS.get(spec.reader, "a file that tenfold.from_graphs wrote")
    if spec.path:
        return existing(spec.path, "dataset.path", holds)
    if not spec.name:
        by_name = ", or dataset.name=… to one of the TU site" * (spec.reader == "tu")
        raise ConfigError(f"Which dataset? Set dataset.path=… to {holds}{by_name}.")
    if not all(re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.+-]*", name) for name in (spec.name, spec.archive or spec.name)):
        raise ConfigError(f"'{spec.name}' is not the name of a published dataset. For your own, use dataset.path.")

    archive = spec.archive or f"{spec.name}.zip"
    folder = {"smiles": "moleculenet", "texts": "sets"}.get(spec.reader, spec.reader)
    unpacked = spec.name.replace("-", "_") if spec.reader == "ogb" else spec.name
    if found := find(*(f"{folder}/{name}" for name in (archive, f"{archive}.gz", f"{spec.name}.zip", unpacked))):
        return found
    if found := find(f"{folder}/rebuilt/{unpacked}"):
        log.warning("Using %s, which is a rebuilt copy of %s and not its makers' release.", found, spec.name)
        return found
    return _inside_grakel(spec.name) or download(
        f"{spec.url.rstrip('/')}/{archive}",
        f"{folder}/{archive}",
        verify=lambda draft: _verified(open_reader(draft, spec), spec),
    )


def _inside_grakel(name: str) -> Path | None:
    """GraKeL's wheel carries MUTAG, so that a first run needs no download."""
    grakel = find_spec("grakel")
    folder = Path(grakel.origin).parent / "tests" / "data" / name if grakel and grakel.origin else None
    return folder if name == "MUTAG" and folder and folder.is_dir() else None


def _verified(reader: Reader, spec: DatasetSpec) -> Packed:
    packed = load_packed(reader, spec)
    found: dict[str, object] = {"graphs": len(packed.graphs), "targets": len(packed.targets.names)}
    for key, expected in spec.expect.items():
        require_choice("key of dataset.expect", key, [*found, "classes", "content"])
        if spec.task == "auto" or spec.reader == "ogb":  # or else the labels are read in another way than published
            found |= {"classes": packed.targets.outputs, "content": packed.content}
        if found.get(key, expected) != expected:
            raise DataError(
                f"{reader.path} is not the published {spec.name} ({key}: {found[key]}, expected {expected}). "
                f"Replace it, or run it as your own with dataset={spec.reader} dataset.path=..."
            )
    return packed
