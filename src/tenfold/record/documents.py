"""One file of the record: JSON with a format's version and a checksum."""

import json
import logging
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar

from tenfold.core.errors import DataError, require_readable
from tenfold.core.files import write_text, writing

FORMAT = 1
log = logging.getLogger(__name__)
T = TypeVar("T")


def write(path: Path, **content: object) -> None:
    text = _compact(content)
    with recording(path):
        write_text(path, f'{{"format":{FORMAT},"crc32":{zlib.crc32(text.encode())},{text[1:]}\n')


def read(path: Path, parse: Callable[[Any], T]) -> T | None:
    try:
        content = json.loads(path.read_bytes())
        require_readable(path, content.pop("format"), FORMAT)
        if content.pop("crc32") != zlib.crc32(_compact(content).encode()):
            raise ValueError("its checksum is wrong")
        return parse(content)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise DataError(f"Cannot read {path} ({error.strerror}). Mend that, or remove the file.") from error
    except (ValueError, KeyError, TypeError, AttributeError):
        report_damage(path)
        return None


def report_damage(path: Path) -> None:
    log.warning("%s is damaged and is ignored. `tenfold run` computes it again.", path)


def recording(path: Path) -> AbstractContextManager[None]:
    return writing(path, "Make room or choose another runs_dir; the same command goes on from the finished trials")


def _compact(content: object) -> str:
    return json.dumps(content, separators=(",", ":"), allow_nan=False)
