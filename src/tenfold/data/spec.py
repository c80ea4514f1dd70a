"""The keys of a file in `conf/dataset/`."""

from dataclasses import dataclass, field, fields
from typing import Any

from tenfold.core.errors import ConfigError, require_choice, require_integer
from tenfold.core.targets import KINDS

# The keys that only some readers read.
OWN_KEYS = {
    "tu": ("positive",),
    "ogb": ("archive",),
    "smiles": ("archive", "targets", "smiles", "id", "group", "date", "date_format", "positive", "censored", "decimal"),
    "graphs": ("positive",),
    "planetoid": (),
    "edges": ("ends", "header", "nodes", "id", "targets", "columns", "positive", "decimal"),
    "sets": ("id", "targets", "columns", "positive", "decimal"),
    "texts": ("archive", "text", "id", "targets", "positive", "decimal", "vectors", "undecodable", "empty"),
}
# What each reader's data lets a model predict, if not whole graphs.
LEVELS = {"planetoid": ("nodes", "links"), "edges": ("nodes", "links"), "sets": ("sets",), "texts": ("sets",)}
DEFAULT_VECTORS = "sentence-transformers/all-MiniLM-L6-v2"
DRAWN_FOLDS = ("auto", "stratified", "random", "scaffold", "group", "date", "ogb", "planetoid")


@dataclass(frozen=True)
class DatasetSpec:
    reader: str = "tu"
    about: str = ""
    source: str = ""  # whom to cite
    name: str | None = None  # as it is published
    path: str | None = None  # a file or folder to read instead
    url: str = "https://www.chrsmrrs.com/graphkerneldatasets"  # the folder that holds its archive
    archive: str | None = None  # the file to download
    expect: dict[str, Any] = field(default_factory=dict)  # any of `graphs`, `classes` and `content`
    verify: bool = True  # false accepts a local copy that is not as expected

    features: str = "auto"
    task: str = "auto"
    metric: str = "auto"
    default_budget: str = "paper"

    folds: str = "auto"  # one of `DRAWN_FOLDS`, a key of `fold_files`, or the path of a fold file
    fold_seed: int = 0
    # Published folds by name: `by`, `file`, `url` and `digest`, or one such entry per kind of features.
    fold_files: dict[str, Any] = field(default_factory=dict)

    # The columns of a table, and how their text reads.
    targets: str | list[str] | None = None
    smiles: str | None = None
    id: str | None = None
    group: str | None = None
    date: str | None = None
    date_format: str | None = None  # as for `strptime`; ISO 8601 by default
    positive: str | None = None  # of two classes
    censored: str = "refuse"  # a value like >10000 may also count as its `bound`, or as `missing`
    decimal: str = "auto"  # or point, or comma
    ends: list[str] | None = None  # of an edge list
    header: bool | None = None  # whether an edge list has one, where that cannot be seen
    nodes: str | None = None  # the path of an edge list's table of nodes
    columns: str | list[str] | None = None  # that are features; all the others by default

    # Texts.
    text: str | None = None
    vectors: str | None = None  # a file of word vectors, or a model's folder or name on Hugging Face
    undecodable: str = "refuse"  # or skip: bytes that are not UTF-8
    empty: str = "refuse"  # or skip: texts without a word that has a vector

    def __post_init__(self) -> None:
        require_choice("dataset.reader", self.reader, OWN_KEYS)
        require_choice("dataset.task", self.task, ["auto", *KINDS])
        require_choice("dataset.censored", self.censored, ["refuse", "bound", "missing"])
        require_choice("dataset.decimal", self.decimal, ["auto", "point", "comma"])
        require_choice("dataset.undecodable", self.undecodable, ["refuse", "skip"])
        require_choice("dataset.empty", self.empty, ["refuse", "skip"])
        require_integer("dataset.fold_seed", self.fold_seed, least=0)
        unread = {key for keys in OWN_KEYS.values() for key in keys} - set(OWN_KEYS[self.reader])
        for key in (
            each.name for each in fields(self) if each.name in unread and getattr(self, each.name) != each.default
        ):
            raise ConfigError(f"dataset.{key} is not read for {self.reader} data. Remove it.")
        if self.header is not None and not isinstance(self.header, bool):
            raise ConfigError(f"dataset.header must be true or false, not {self.header!r}.")
        if self.group and self.date:
            raise ConfigError("Folds are by dataset.group or by dataset.date. Give one of the two.")
        for key in ("group", "date") if self.reader == "smiles" else ():
            if self.split == key and not getattr(self, key):
                raise ConfigError(f"dataset.folds={key} needs a column. Add dataset.{key}=COLUMN.")
            if self.split != key and getattr(self, key):
                raise ConfigError(f"dataset.{key} decides the folds, but dataset.folds={self.folds}. Remove either.")

    @property
    def split(self) -> str:
        """`folds`, with `auto` and `random` put in other words. For graphs from Python, their groups decide."""
        if self.folds != "auto":
            return "stratified" if self.folds == "random" else self.folds
        usual = {"smiles": "scaffold", "ogb": "ogb", "planetoid": "planetoid", "graphs": "auto"}
        return "group" if self.group else "date" if self.date else usual.get(self.reader, "stratified")

    @property
    def levels(self) -> tuple[str, ...]:
        return ("links",) if self.reader == "edges" and not self.nodes else LEVELS.get(self.reader, ("graphs",))

    @property
    def are_sets(self) -> bool:
        return self.levels == ("sets",)

    @property
    def is_one_graph(self) -> bool:
        return "links" in self.levels

    def reading(self) -> list[object]:
        """All that decides what is read from a given file."""
        own = [getattr(self, key) for key in OWN_KEYS[self.reader]]
        return [self.reader, self.features, self.task, self.split == "scaffold", *own]
