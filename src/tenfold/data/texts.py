"""Labelled texts, each as the set of its words' vectors."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError, DataError
from tenfold.core.wording import count, likewise, some
from tenfold.data.columns import ID, target_places
from tenfold.data.labelled_files import FilesOrTable
from tenfold.data.labels import read_graph_targets
from tenfold.data.raw import RawGraphs, Reading
from tenfold.data.spec import DEFAULT_VECTORS
from tenfold.data.table import Table, naming, plain, read_rows, with_header
from tenfold.data.values import Column
from tenfold.data.word_vectors import fingerprint_vectors, word_vectors

TEXT = re.compile("text"), re.compile("document|sentence|body|content|review|tweet|message|abstract")


class TextsReader(FilesOrTable):
    def fingerprint(self) -> str:
        return digest(super().fingerprint(), fingerprint_vectors(self.spec.vectors or DEFAULT_VECTORS))

    def read(self) -> Reading:
        ids, labels, texts = self._from_files() if self.classes else self._from_table()
        content = digest(sorted(zip(labels[0].cells, map(str.split, texts), strict=True)))
        words_of = CountVectorizer(stop_words="english").build_analyzer()
        bags = [Counter(words_of(unicodedata.normalize("NFC", text))) for text in texts]
        words = sorted({word for bag in bags for word in bag})
        vectors = word_vectors(self.spec.vectors or DEFAULT_VECTORS, words)
        if not vectors:
            raise DataError(
                f"No word of {self.path} has a vector in {self.spec.vectors}. Set dataset.vectors=… to others."
            )
        index = {word: place for place, word in enumerate(sorted(vectors))}
        sets = [[(index[word], times) for word, times in sorted(bag.items()) if word in index] for bag in bags]

        empty = [row for row, found in enumerate(sets) if not found]
        if empty and self.spec.empty == "refuse":
            more = likewise(len(empty) - 1)
            raise DataError(
                f"{labels[0].where(empty[0])}: the text {texts[empty[0]][:60]!r}{more} is an empty set, as it has "
                "only stop words or words without a vector. Remove it, or add dataset.empty=skip."
            )
        kept = [row for row, found in enumerate(sets) if found]
        labels = [column.only(kept) for column in labels]
        word, times = np.array([element for found in sets for element in found]).T
        x = np.array([vectors[each] for each in index], np.float32)[word]
        sizes, extras = np.array([len(sets[row]) for row in kept]), {"node.count": times.astype(np.float32)}
        graphs = RawGraphs(sizes, np.zeros((0, 2), np.int64), word[:, None], x, extras=extras)
        if missing := len(words) - len(index):
            self.warnings.append(f"{missing:,} of {len(words):,} words have no vector, and are left out")
        if empty:
            self.warnings.append(
                f"{count(len(empty), 'empty text')} left out for all models: {some(ids[n] for n in empty)}"
            )
        y, targets = read_graph_targets(labels, self.spec.task)
        return Reading(graphs, y, targets, [ids[row] for row in kept], warnings=self.warnings, content=content)

    def _from_files(self) -> tuple[list[str], list[Column], list[str]]:
        self.archive.require_within_limit(self.members)
        errors = "replace" if self.spec.undecodable == "skip" else "strict"
        return (
            self.members,
            self.folder_labels(),
            ["".join(self.archive.lines(member, errors)) for member in self.members],
        )

    def _from_table(self) -> tuple[list[str], list[Column], list[str]]:
        spec = self.spec
        table = _headed(read_rows(self.archive, self.members[0], naming(spec.text, *TEXT)))
        if (text := table.find("text", spec.text, *TEXT)) is None:
            raise ConfigError(f"Which column has the text? {table.where} has {some(table.header)}. Add dataset.text=….")
        likely = (place for place, name in enumerate(table.header) if ID.fullmatch(plain(name)))
        distinct = (place for place in likely if len(set(table.column(place))) == len(table.rows))
        key = table.place(spec.id) if spec.id else next(distinct, None)
        targets = target_places(table, spec, [text, *([] if key is None else [key])])
        ids = [f"line {line}" for line, _ in table.rows] if key is None else table.column(key)
        if not table.rows:
            raise DataError(f"{table.where} has no texts. Give it a row for each.")
        return ids, [table.values(place, spec) for place in targets], table.column(text)


def _headed(table: Table) -> Table:
    """Of two columns without a header, the labels are those that repeat, the first row's among them."""
    if not table.header and not any("".join(cells[2:]).strip() for _, cells in table.rows):
        place = min(0, 1, key=lambda place: len(set(table.column(place))))
        if table.column(place).count(table.column(place)[0]) > 1:
            return replace(table, header=["text", "label"] if place else ["label", "text"])
    return with_header(table)
