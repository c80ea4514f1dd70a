"""What the readers of sets and of texts share: the data is one table, or a file CLASS/NAME for each example."""

import re
from pathlib import Path, PurePosixPath

from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError
from tenfold.core.wording import count, some
from tenfold.data.archive import Archive
from tenfold.data.raw import Unlabelled
from tenfold.data.spec import DatasetSpec
from tenfold.data.table import name_of, table_in
from tenfold.data.values import Column

CLUTTER = re.compile(r"(?i)(.*/)?(\..*|(readme|licen[cs]e)(\.\w+)?|thumbs\.db|desktop\.ini)")
SPLIT = re.compile(r"(?i)(.*[-_ ])?(train(ing)?|test(ing)?|val(id(ation)?)?|dev)([-_ ]?(set|data))?")


class FilesOrTable:
    suffixes: tuple[str, ...] = ()  # of the files, if not any

    def __init__(self, path: Path, spec: DatasetSpec) -> None:
        self.path, self.spec, self.archive = path, spec, Archive(path)
        every = [member for member in sorted(self.archive.sizes) if not CLUTTER.fullmatch(member)]
        self.classes = _classes([member for member in every if member.lower().endswith(self.suffixes or "")])
        self.members = list(self.classes) or [table_in(self.archive)]
        self.name = path.stem if self.classes else name_of(self.members[0])
        self.warnings = []
        if self.classes and (unread := [member for member in every if member not in self.classes]):
            self.warnings = [f"{count(len(unread), 'file')} left out, of no class or of another kind: {some(unread)}"]
        for key in ("id", "targets", "columns", "text") if self.classes else ():
            if getattr(spec, key):
                raise ConfigError(f"dataset.{key} names a column, but {path} has a file for each example. Remove it.")

    def fingerprint(self) -> str:
        return digest(self.archive.fingerprint(self.members), self.warnings)

    def folder_labels(self) -> list[Column]:
        return [Column("class", [*self.classes.values()], lambda row: self.archive.where(self.members[row]), self.spec)]

    def read_unlabelled(self) -> Unlabelled:
        raise ConfigError("A saved model cannot predict sets. Use `tenfold export` for held-out predictions.")


def _classes(members: list[str]) -> dict[str, str]:
    """Each file's class: its folder at the first level where folders differ, unless those are train, test and such."""
    folders = {member: PurePosixPath(member).parts[:-1] for member in members}
    while folders := {member: parts for member, parts in folders.items() if parts}:
        names = {parts[0] for parts in folders.values()}
        if len(names) > 1 and not all(map(SPLIT.fullmatch, names)):
            return {member: parts[0] for member, parts in folders.items()}
        folders = {member: parts[1:] for member, parts in folders.items()}
    return {}
