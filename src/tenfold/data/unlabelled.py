"""A file of new graphs to predict, for which no config names a reader."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tenfold.core.errors import DataError
from tenfold.core.nested import Tree
from tenfold.data.archive import Archive
from tenfold.data.raw import Unlabelled
from tenfold.data.sources import open_reader
from tenfold.data.spec import DatasetSpec

SIGNS = {"graphs": "about.npy", "ogb": "num-node-list.csv", "tu": "_a.txt"}  # how one of each reader's files ends


def read_unlabelled(path: Path, usual_reader: str, fitted_columns: Tree, smiles: str | None) -> Unlabelled:
    if not path.exists():
        raise DataError(f"There is no {path}. Give a table of SMILES, or a dataset's zip or folder.")
    members = [name.lower().removesuffix(".gz") for name in Archive(path).sizes]
    readers = (reader for reader, sign in SIGNS.items() if any(member.endswith(sign) for member in members))
    if (spec := DatasetSpec(next(readers, usual_reader))).reader != "smiles":
        return open_reader(path, spec).read_unlabelled()
    spec = replace(spec, **fitted_columns)
    with suppress(DataError):  # a new file need not name its column as the old one did
        if spec.smiles and not smiles:
            return open_reader(path, spec).read_unlabelled()
    return open_reader(path, replace(spec, smiles=smiles)).read_unlabelled()
