"""Vectors for words: from a word2vec or GloVe file, or from a text encoder that is given each word alone."""

import hashlib
import logging
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError, DataError, one_line
from tenfold.core.wording import some
from tenfold.data.archive import Archive
from tenfold.data.values import NUMBER

log = logging.getLogger(__name__)
HUB_NAME = re.compile(r"(?!.*\.(txt|vec|bin|gz|zip)$)\w[\w.-]*/[\w.-]+")
WORDS_AT_ONCE = 256
Entry = tuple[str, Callable[[], np.ndarray]]  # a word, and what parses its vector, as most are never needed


def fingerprint_vectors(source: str) -> str:
    """A model on the hub goes by its name, so that a dataset which is cached needs no network."""
    if not (path := Path(source).expanduser()).exists():
        if not HUB_NAME.fullmatch(source):
            raise DataError(f"There is no {path}. Set dataset.vectors=… to a word2vec or GloVe file, or to a model.")
        return source
    digests = []
    for file in sorted(path.glob("*.*")) if path.is_dir() else [path]:
        with file.open("rb") as stream:
            digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return digest(digests)


def word_vectors(source: str, words: list[str]) -> dict[str, np.ndarray]:
    """For those of `words`, which are in lower case, that have one. A word that a file has only capitalised counts."""
    if not (path := Path(source).expanduser()).is_file():
        return _encoded(str(path) if path.exists() else source, words)
    archive, wanted, found = Archive(path), set(words), {}
    if len(members := list(archive.sizes)) != 1:
        raise DataError(f"{path} holds {some(members) or 'nothing'}. Unpack it, and name one file of vectors.")
    entries = _binary if re.search(r"(?i)\.bin(\.gz)?$", members[0]) else _lines
    for written, vector in entries(archive, members[0]):
        word = unicodedata.normalize("NFC", written)
        if (key := word.lower()) in wanted and (word == key or key not in found):
            found[key] = vector()
            wanted -= {word}
    return found


def _lines(archive: Archive, member: str) -> Iterator[Entry]:
    """A word and its numbers on each line. word2vec's first line has the counts of both."""

    def vector(number: int, text: str) -> np.ndarray:
        try:
            if len(found := np.array(text.split(), np.float32)) == width and np.isfinite(found).all():
                return found
        except ValueError:
            pass
        raise DataError(
            f"{archive.where(member)}, line {number}: expected a word and {width} numbers, with spaces between. "
            "Mend the line; a binary file's name must end in .bin."
        )

    lines = ((number, line) for number, line in enumerate(archive.lines(member), start=1) if line.strip())
    if len(first := (start := next(lines, (1, "")))[1].split()) < 2:
        raise DataError(f"{archive.where(member)} does not start with a word and its numbers. Name a file of vectors.")
    has_counts = len(first) == 2 and all(map(str.isdecimal, first))
    width = int(first[1]) if has_counts else len(first) - 1
    for number, line in lines if has_counts else chain([start], lines):
        word, *rest = line.split(maxsplit=1)
        if not rest or NUMBER.fullmatch(rest[0].split(maxsplit=1)[0].replace(",", ".")):  # or it is a phrase
            yield word, partial(vector, number, "".join(rest))


def _binary(archive: Archive, member: str) -> Iterator[Entry]:
    """word2vec's own format: the two counts on a line, then each word, a space and its 32-bit numbers."""
    damaged = DataError(f"{archive.where(member)} is not a whole word2vec file. Get a fresh copy, or name a text file.")
    with archive.open(member) as stream:
        if not (counts := re.fullmatch(rb"(\d+) (\d{1,5})\s*", stream.readline(64))):
            raise damaged
        size, buffer, start = 4 * int(counts[2]), b"", 0
        for _ in range(int(counts[1])):
            if len(buffer) - start < size + 1024:
                buffer, start = buffer[start:] + stream.read(1 << 20), 0
            if not 0 <= (space := buffer.find(b" ", start)) < len(buffer) - size:
                raise damaged
            # word2vec cuts long words short, even within a character.
            word = buffer[start:space].strip().decode(errors="replace")
            yield word, np.frombuffer(buffer, "<f4", size // 4, space + 1).copy
            start = space + 1 + size


def _encoded(model: str, words: list[str]) -> dict[str, np.ndarray]:
    """The mean of the last layer over a word's tokens, at unit length."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        import torch
        import transformers
    except ImportError as error:
        raise ConfigError(
            "Word vectors from a model need: pip install 'tenfold[text]'. Or name a file with dataset.vectors=…."
        ) from error
    log.info("Computing the vectors of %s words with %s, once.", f"{len(words):,}", model)
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(model, trust_remote_code=False)
        encoder = transformers.AutoModel.from_pretrained(model, use_safetensors=True, trust_remote_code=False).eval()
    except Exception as error:  # the hub, its cache and the model's files each have their own
        raise DataError(
            f"Cannot load the model {model} ({one_line(error)}). Set dataset.vectors=… to a model's folder, or to a "
            "word2vec or GloVe file."
        ) from error
    found: dict[str, np.ndarray] = {}
    for start in range(0, len(ordered := sorted(words, key=len)), WORDS_AT_ONCE):
        part = ordered[start : start + WORDS_AT_ONCE]
        tokens = tokenizer(part, padding=True, truncation=True, max_length=32, return_tensors="pt")
        with torch.no_grad():
            summed = (encoder(**tokens).last_hidden_state * tokens["attention_mask"][..., None]).sum(dim=1)
        found |= dict(zip(part, torch.nn.functional.normalize(summed.float()).numpy(), strict=True))
    return found
