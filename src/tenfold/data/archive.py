"""The files of a dataset: in a folder, in a zip archive or alone, and each perhaps gzipped."""

import gzip
import hashlib
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, cast

from tenfold.core.digest import digest
from tenfold.core.errors import DataError, one_line

LARGEST = 2 << 30  # unpacked bytes of a dataset; COLLAB has a sixth of it


class Archive:
    def __init__(self, path: Path) -> None:
        self.path, self.zipped = path, path.is_file() and (path.suffix.lower() == ".zip" or zipfile.is_zipfile(path))
        self.root = path if path.is_dir() else path.parent
        with self._reading(str(path)):
            if self.zipped:
                with zipfile.ZipFile(path) as archive:
                    sizes = {info.filename: info.file_size for info in archive.infolist() if not info.is_dir()}
            else:
                files = [file for file in path.rglob("*") if file.is_file()] if path.is_dir() else [path]
                sizes = {file.relative_to(self.root).as_posix(): file.stat().st_size for file in files}
        # macOS adds a "._NAME" twin of each file to the archives that it makes.
        self.sizes = {name: size for name, size in sizes.items() if not PurePosixPath(name).name.startswith("._")}

    def fingerprint(self, members: Iterable[str]) -> str:
        members = list(members)
        self._refuse_above_limit(sum(self.sizes[member] for member in members))
        digests = []
        for file in [self.path] if self.zipped else [self.root / member for member in members]:
            with self._reading(str(file)), file.open("rb") as stream:
                digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
        return digest(members, digests)

    def require_within_limit(self, members: Iterable[str]) -> None:
        """A gzip file does not say how large it is, so it is unpacked once without being kept."""
        total = 0
        for member in members:
            if not member.lower().endswith(".gz"):
                self._refuse_above_limit(total := total + self.sizes[member])
                continue
            with self.open(member) as stream:
                while block := stream.read(1 << 22):
                    self._refuse_above_limit(total := total + len(block))

    @contextmanager
    def open(self, member: str) -> Iterator[IO[bytes]]:
        with self._reading(self.where(member)), ExitStack() as stack:
            if self.zipped:
                stream = stack.enter_context(stack.enter_context(zipfile.ZipFile(self.path)).open(member))
            else:
                stream = stack.enter_context((self.root / member).open("rb"))
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if member.lower().endswith(".gz") else stream

    def lines(self, member: str, errors: str = "strict") -> Iterator[str]:
        with self.open(member) as stream:
            yield from io.TextIOWrapper(stream, encoding="utf-8-sig", errors=errors)

    def where(self, member: str) -> str:
        return str(self.path) if self.root / member == self.path else f"{PurePosixPath(member).name} in {self.path}"

    def _refuse_above_limit(self, size: int) -> None:
        if size > LARGEST:
            raise DataError(f"{self.path} unpacks to over {LARGEST >> 30} GiB, which is the limit. Use a part of it.")

    @staticmethod
    @contextmanager
    def _reading(where: str) -> Iterator[None]:
        try:
            yield
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
            raise DataError(f"Cannot read {where} ({one_line(error)}). Get a whole, fresh copy.") from error
        except UnicodeDecodeError as error:
            raise DataError(f"{where} is not UTF-8 text. Save it as UTF-8.") from error
