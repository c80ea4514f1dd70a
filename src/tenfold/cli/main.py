"""The entry point: results go to standard output, all else to standard error, and bad input exits with 2."""

import io
import logging
import os
import signal
import sys
from collections.abc import Sequence

from tenfold.cli.parser import parse
from tenfold.core.errors import TenfoldError


class StandardError(logging.Handler):
    """Looks `sys.stderr` up for each message, because the progress bar swaps it while it shows."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "" if record.levelno < logging.WARNING else f"{record.levelname.lower()}: "
        print(prefix + record.getMessage(), file=sys.stderr, flush=True)


class Terminated(KeyboardInterrupt):
    """SIGTERM, which winds a run down as Ctrl-C does."""


def _terminate(*_: object) -> None:
    raise Terminated


def main(argv: Sequence[str] | None = None) -> int:
    log = logging.getLogger("tenfold")
    log.handlers, log.propagate = [StandardError()], False
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    usual = signal.signal(signal.SIGTERM, _terminate)
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        status = int(arguments.command(arguments))
        sys.stdout.flush()
    except TenfoldError as error:
        log.error("%s", error)
        return 2
    except KeyboardInterrupt as interrupt:
        log.info("Interrupted. A run keeps its finished trials, and the same command goes on from them.")
        return 143 if isinstance(interrupt, Terminated) else 130
    except BrokenPipeError:  # as in `tenfold table | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    finally:
        signal.signal(signal.SIGTERM, usual)
    return status
