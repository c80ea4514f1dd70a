"""Who works on which trial. A claim locks one byte of a file, so the system frees it when its process dies."""

import errno
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path

log = logging.getLogger(__name__)

if sys.platform == "win32":
    import msvcrt

    def _lock(file: int, place: int, *, take: bool) -> None:
        os.lseek(file, place, os.SEEK_SET)
        msvcrt.locking(file, msvcrt.LK_NBLCK if take else msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _lock(file: int, place: int, *, take: bool) -> None:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB if take else fcntl.LOCK_UN, 1, place)


class Claims:
    def __init__(self, folder: Path) -> None:
        self.file = os.open(folder / ".claims", os.O_RDWR | os.O_CREAT, 0o666)
        self.held: set[str] = set()  # a process never waits for its own locks, but two of its cells may share trials
        self.supported = True

    def take(self, keys: Sequence[str]) -> bool:
        """All of them, or none."""
        for taken, key in enumerate(keys):
            if key in self.held or not self._set(key, take=True):
                self.release(keys[:taken])
                return False
            self.held.add(key)
        return True

    def release(self, keys: Sequence[str]) -> None:
        for key in keys:
            self.held.remove(key)
            self._set(key, take=False)

    def is_free(self, key: str) -> bool:
        if free := self.take([key]):
            self.release([key])
        return free

    def close(self) -> None:
        os.close(self.file)

    def _set(self, key: str, *, take: bool) -> bool:
        try:
            if self.supported:
                _lock(self.file, int(key[:15], 16), take=take)
        except OSError as error:
            if error.errno in (errno.EACCES, errno.EAGAIN):
                return False
            self.supported = False
            log.warning("This file system has no locks (%s), so commands that share it repeat work.", error.strerror)
        return True
