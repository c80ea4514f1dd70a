"""Finding a file in the dataset folder, and downloading it if it is not there."""

import logging
import os
import shutil
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from tenfold.core.errors import DataError
from tenfold.core.files import cache_folder, staged

log = logging.getLogger(__name__)
TIMEOUT_SECONDS = 30


def data_folders() -> list[Path]:
    """`TENFOLD_DATA`, then the folder that takes downloads when that one is unset or read-only."""
    chosen = os.environ.get("TENFOLD_DATA")
    return [*([Path(chosen).expanduser().absolute()] if chosen else []), cache_folder() / "data"]


def find(*names: str) -> Path | None:
    return next((folder / name for folder in data_folders() for name in names if (folder / name).exists()), None)


def existing(path: str, key: str, holds: str) -> Path:
    if not (found := Path(path).expanduser()).exists():
        raise DataError(f"There is no {found}. Set {key}=… to {holds}.")
    return found


def download(url: str, name: str, verify: Callable[[Path], object]) -> Path:
    """Store `url` as `name`, but only once `verify` has accepted all of it."""
    first, last = data_folders()[0] / name, data_folders()[-1] / name
    nearest_existing = next(folder for folder in first.parents if folder.exists())
    path = first if os.access(nearest_existing, os.W_OK) else last
    by_hand = f"Put a copy at {first} by hand, or set TENFOLD_DATA to a folder that holds {name}."
    try:
        with staged(path) as draft:
            with urlopen(url, timeout=TIMEOUT_SECONDS) as response, draft.open("wb") as file:
                log.info("Downloading %s", url)
                shutil.copyfileobj(response, file)
            verify(draft)
    except (OSError, HTTPException, ValueError) as error:
        raise DataError(f"Cannot download {url} ({getattr(error, 'reason', error)}).\n{by_hand}") from error
    except DataError as error:
        cause = str(error).replace(str(draft), "the download").partition(". ")[0]
        raise DataError(f"{url} did not give the right file: {cause}.\n{by_hand}") from error
    return path
