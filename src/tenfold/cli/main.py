"""The subcommands. Each imports what it needs when it runs, so that `--help` is instant."""

import argparse
import io
import logging
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import TYPE_CHECKING, NoReturn

import tenfold
from tenfold.core.errors import ConfigError, TenfoldError, unknown

if TYPE_CHECKING:
    from tenfold.api.options import Options

EXAMPLES = """examples:
  tenfold run dataset=nci1 model=wl
  tenfold run -m dataset=mutag,enzymes model=wl,gin budget=quick
  tenfold run -m dataset=enzymes model=gin model.network.depth=1,4
  tenfold run dataset=tu dataset.path=~/MINE.zip model=sp

other overrides: budget=paper|standard|quick  budget.max_epochs=N  seed=N  name=ROW  runs_dir=DIR  workers=N
                 device=auto|cpu|cuda  compile=auto|true|false  tracking=mlflow|none
exit status: 0 done, 1 a cell is incomplete, 2 bad input"""


def run(arguments: argparse.Namespace) -> int:
    """Assess models on datasets, and print their table."""
    cells = tenfold.run(**_sweep(arguments))
    print(tenfold.table(cells))
    return int(any(cell.status == "incomplete" for cell in cells))


def table(arguments: argparse.Namespace) -> int:
    """Print the table of what has been run."""
    print(tenfold.table(arguments.runs, arguments.format))
    return 0


def list_configs(arguments: argparse.Namespace) -> int:
    """List the datasets, models, budgets and experiments."""
    for group, entries in tenfold.available(arguments.config_dir).items():
        if entries:
            print(f"{group}s", *(f"  {name:18}{about}".rstrip() for name, about in entries.items()), "", sep="\n")
    return 0


def sync(arguments: argparse.Namespace) -> int:
    """Rebuild MLflow's view from the record."""
    print(f"MLflow is up to date. Cells logged now: {tenfold.sync(arguments.runs)}.")
    return 0


COMMANDS = {"run": run, "table": table, "list": list_configs, "sync": sync}


def _sweep(arguments: argparse.Namespace) -> "Options":
    from tenfold.cli.overrides import expand_overrides

    overrides = expand_overrides(arguments.overrides, multirun=arguments.multirun)
    return {"overrides": overrides, "config_dir": arguments.config_dir}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ConfigError(f"{message}. See `{self.prog} --help`.")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    style = argparse.RawDescriptionHelpFormatter
    about = "Compare graph kernels and graph neural networks on equal terms."
    parser = Parser("tenfold", description=about, epilog=EXAMPLES, formatter_class=style)
    parser.add_argument("--version", action="version", version=version("tenfold"))
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    commands = {}
    for name, function in COMMANDS.items():
        commands[name] = subparsers.add_parser(
            name, help=function.__doc__, description=function.__doc__, formatter_class=style
        )
        commands[name].set_defaults(command=function)

    for name in ("run",):
        commands[name].epilog = EXAMPLES
        commands[name].add_argument("overrides", nargs="*", metavar="KEY=VALUE")
        commands[name].add_argument("-m", "--multirun", action="store_true", help="sweep over comma-separated values")
    for name in ("run", "list"):
        commands[name].add_argument("--config-dir", "-cd", metavar="DIR", help="a folder of your own configs")
    for name in ("table", "sync"):
        commands[name].add_argument("--runs", default="runs", metavar="DIR", help="the record (default: runs)")
    commands["table"].add_argument("--format", default="markdown", help="markdown (default) or json")

    if argv and argv[0] in commands:
        return commands[argv[0]].parse_intermixed_args(argv[1:])
    if argv and not argv[0].startswith("-"):
        raise unknown("command", argv[0], commands)
    return parser.parse_args(argv or ["--help"])


class StandardError(logging.Handler):
    """Looks `sys.stderr` up for each message, because the progress bar swaps it while it shows."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "" if record.levelno < logging.WARNING else f"{record.levelname.lower()}: "
        print(prefix + record.getMessage(), file=sys.stderr, flush=True)


def main(argv: Sequence[str] | None = None) -> int:
    log = logging.getLogger("tenfold")
    log.handlers, log.propagate = [StandardError()], False
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        return int(arguments.command(arguments))
    except TenfoldError as error:
        log.error("%s", error)
        return 2
    except KeyboardInterrupt:
        log.info("Interrupted. Finished trials are kept, and the same command goes on from them.")
        return 130
