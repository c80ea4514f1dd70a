"""The command line's arguments."""

import argparse
import os
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

from tenfold.cli import commands
from tenfold.core.errors import ConfigError, unknown

COMMANDS = {
    "run": commands.run,
    "plan": commands.plan,
    "status": commands.status,
    "data": commands.data,
    "list": commands.list_configs,
    "table": commands.table,
    "compare": commands.compare,
    "export": commands.export,
    "fit": commands.fit,
    "predict": commands.predict,
    "check": commands.check,
    "sync": commands.sync,
    "completion": commands.completion,
}
EXAMPLES = """examples:
  tenfold run dataset=nci1 model=wl
  tenfold run -m dataset=mutag,enzymes model=wl,gin budget=quick
  tenfold run -m dataset=enzymes model=gin model.network.depth=1,4
  tenfold run dataset=tu dataset.path=~/MINE.zip model=sp
  tenfold run dataset=smiles dataset.path=assay.csv dataset.targets=active model=ecfp-rf,gin
  tenfold run dataset=cora model=gcn,gae
  tenfold plan experiment=wlhn
  tenfold table --format latex --published
  tenfold table --reference --dataset enzymes
  tenfold compare gin wl
  tenfold check baseline.json --update dataset=mutag model=wl

other overrides: budget=paper|standard|quick  budget.max_epochs=N  seed=N  name=ROW  runs_dir=DIR  workers=N
                 metric=NAME  device=auto|cpu|cuda  compile=auto|true|false  tracking=mlflow|none
                 limits.time=2h  limits.memory=8GB  executor=local|dask  executor.address=ADDRESS
exit status: 0 done, 1 a cell is incomplete or the gate failed, 2 bad input"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ConfigError(f"{message}. See `{self.prog} --help`.")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    style = argparse.RawDescriptionHelpFormatter
    about = "Compare graph kernels and graph neural networks on equal terms."
    parser = Parser("tenfold", description=about, epilog=EXAMPLES, formatter_class=style)
    parser.add_argument("--version", action="version", version=version("tenfold"))
    group = parser.add_subparsers(metavar="COMMAND", required=True)
    parsers = {}
    for name, function in COMMANDS.items():
        parsers[name] = group.add_parser(
            name, help=function.__doc__, description=function.__doc__, formatter_class=style
        )
        parsers[name].set_defaults(command=function)

    def add(to: str, *flags: str, **options: object) -> None:
        for name in to.split():
            parsers[name].add_argument(*flags, **options)  # type: ignore[arg-type]

    def switch(to: str, *flags: str, help: str) -> None:
        add(to, *flags, action="store_true", help=help)

    add("check", "baseline", metavar="BASELINE.json")
    add("predict", "model", metavar="MODEL")
    add("predict", "file", metavar="FILE")
    add("completion", "shell", choices=["bash", "zsh", "fish", "powershell"])
    add("compare", "a", metavar="A")
    add("compare", "b", metavar="B")
    add("run plan data fit check", "overrides", nargs="*", default=[], metavar="KEY=VALUE")
    switch("run plan data fit check", "-m", "--multirun", help="sweep over comma-separated values")
    add(
        "run plan data fit predict check list",
        "--config-dir",
        "-cd",
        metavar="DIR",
        help="a folder of your own configs",
    )
    add("status table compare export sync", "--runs", default="runs", metavar="DIR", help="the record (default: runs)")
    add("table", "--format", help="markdown, latex, csv, json or html (default: by the ending of -o, or markdown)")
    add("plan status data compare", "--format", default="text", choices=["text", "json"])
    add("fit", "-o", "--output", metavar="FILE", help="where to save it (default: in runs/models/)")
    add("predict", "--smiles", metavar="COLUMN", help="the column of FILE that holds the SMILES")
    add("table export predict", "-o", "--output", metavar="FILE", help="write to FILE in place of standard output")
    for name, to in {
        "dataset": "status table export compare",
        "model": "status table export",
        "budget": "status table export compare",
    }.items():
        add(to, f"--{name}", action="append", metavar="A,B", help=f"only these {name}s")
    switch("table", "--published", help="set the papers' figures beside ours")
    switch("table", "--reference", help="add the shipped results on the same data and folds, or print them all")
    add("table", "--against", metavar="ROW", help="also compare every row with this one")
    switch("table", "--selected", help="also list each fold's winning candidate")
    switch("table", "--per-target", help="also list the score of each of several targets")
    switch("table", "--timing", help="also list each network's seconds per epoch")
    switch("table compare", "--without-twins", help="score only the test graphs that have no twin in training")
    switch("check", "--update", help="record the cells that the overrides name, or renew all")
    add("check", "--junit", metavar="FILE", help="also write JUnit XML")
    add("check", "--summary", metavar="FILE", help="also write the Markdown summary")
    parsers["run"].epilog = EXAMPLES

    if "_ARGCOMPLETE" in os.environ:
        from tenfold.cli.completion import complete

        complete(parser)
    if argv and argv[0] in parsers:
        return parsers[argv[0]].parse_intermixed_args(argv[1:])
    if argv and not argv[0].startswith("-"):
        raise unknown("command", argv[0], parsers)
    return parser.parse_args(argv or ["--help"])
