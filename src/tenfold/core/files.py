"""Writing files so that a reader sees the whole or nothing, and where derived files go."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from tenfold.core.errors import DataError


def cache_folder() -> Path:
    chosen = os.environ.get("TENFOLD_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("tenfold")


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a hidden path beside `path`. The file or folder made there becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.draft{path.suffix}")
    try:
        yield draft
        try:
            draft.replace(path)
        except OSError:
            # Folders are named by their content, so whoever got there first wrote the same.
            if not (draft.is_dir() and path.is_dir()):
                raise
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)


@contextmanager
def writing(path: object, mend: str = "Choose another place") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DataError(f"Cannot write to {path} ({error.strerror}). {mend}.") from error


@contextmanager
def cached_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty folder to fill, which then becomes that `folder` of the cache."""
    with writing(cache_folder(), "Set TENFOLD_CACHE to another folder"), staged(folder) as draft:
        draft.mkdir()
        yield draft


def write_text(path: Path, text: str) -> None:
    with staged(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
