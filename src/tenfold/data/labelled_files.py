"""What the readers of sets and of texts share: the data is one table, or a file CLASS/NAME for each example."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path, PurePosixPath

from tenfold.core.errors import ConfigError
from tenfold.data.archive import Archive
from tenfold.data.labels import Column
from tenfold.data.raw import Unlabelled
from tenfold.data.spec import DatasetSpec
from tenfold.data.table import name_of, table_in


class FilesOrTable:
    suffixes: tuple[str, ...]  # of the files

    def __init__(self, path: Path, spec: DatasetSpec) -> None:
        self.path, self.spec, self.archive = path, spec, Archive(path)
        files = [PurePosixPath(member) for member in sorted(self.archive.sizes)]
        files = [f for f in files if f.suffix.lower() in self.suffixes and not any(p[0] == "." for p in f.parts)]
        deepest = max((len(file.parts) for file in files), default=0)  # a README beside the classes is none
        self.files = [file for file in files if len(file.parts) == deepest]
        if len({file.parent for file in self.files}) < 2:
            self.files = []
        self.members = [str(file) for file in self.files] or [table_in(self.archive)]
        self.name = path.stem if self.files else name_of(self.members[0])
        for key in ("id", "targets", "columns", "text") if self.files else ():
            if getattr(spec, key):
                raise ConfigError(f"dataset.{key} names a column, but {path} has a file for each example. Remove it.")

    def fingerprint(self) -> str:
        return self.archive.fingerprint(self.members)

    def folder_labels(self) -> tuple[list[str], list[Column]]:
        """The files' ids and classes. Folders such as chair/train and chair/test are one class."""
        ids = ["/".join(f.parts[len(_common(self.files)) :]) for f in self.files]
        classes = [next((p for p in name.split("/")[:-1] if p.lower() not in ("train", "test")), "") for name in ids]
        return ids, [Column("class", classes, lambda row: self.archive.where(self.members[row]), self.spec)]

    def read_unlabelled(self) -> Unlabelled:
        raise ConfigError("A saved model cannot predict sets. Use `tenfold export` for held-out predictions.")


def _common(files: Sequence[PurePosixPath]) -> list[str]:
    return [
        parts[0]
        for parts in takewhile(lambda parts: len(set(parts)) == 1, zip(*(f.parts for f in files), strict=False))
    ]
