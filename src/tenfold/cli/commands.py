"""What each subcommand does. The API loads on first use, so that `--help` is instant."""

import json
import logging
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import tenfold
from tenfold.core.files import writing
from tenfold.core.wording import count, duration

if TYPE_CHECKING:
    from tenfold.api.options import Options

log = logging.getLogger(__name__)
FILTERS = ("dataset", "model", "budget")


def run(arguments: Namespace) -> int:
    """Assess models on datasets, and print their table."""
    cells = tenfold.run(**_options(arguments))
    print(tenfold.table(cells))
    return int(any(cell.status == "incomplete" for cell in cells))


def plan(arguments: Namespace) -> int:
    """Count the trainings to do and done, and estimate their time and memory."""
    from tenfold.report.formats.markdown import escape, grid

    estimate = tenfold.plan(**_options(arguments))
    if arguments.format == "json":
        print(json.dumps(asdict(estimate), indent=2))
        return 0
    lines = [["Cell", "Candidates", "Trials", "Done", "Trainings to do", "Time", "Memory a worker"]]
    for cell in estimate.cells:
        counts = (f"{number:,}" for number in (cell.candidates, cell.trials, cell.done, cell.trainings))
        costs = [duration(cell.seconds), f"{cell.memory / 1e9:.1f} GB"] if cell.trainings else ["", ""]
        lines.append([escape(f"{cell.model} on {cell.dataset} [{cell.budget}]"), *counts, *costs])
    trainings = count(sum(cell.trainings for cell in estimate.cells), "training")
    print(grid(lines), end="\n\n")
    print(f"{trainings} to do: about {duration(estimate.seconds)} on {count(estimate.workers, 'worker')}.")
    return 0


def status(arguments: Namespace) -> int:
    """Show each cell's progress and failures."""
    from tenfold.report.status import render

    found = tenfold.status(arguments.runs, **{name: getattr(arguments, name) for name in FILTERS})
    print(json.dumps({"cells": [*map(asdict, found)]}, indent=2) if arguments.format == "json" else render(found))
    return 0


def data(arguments: Namespace) -> int:
    """Describe a dataset, and audit it for graphs that cannot be told apart."""
    audits = tenfold.audit(**_options(arguments))
    as_json = arguments.format == "json"
    print(json.dumps({"datasets": [*map(asdict, audits)]}, indent=2) if as_json else "\n\n".join(map(str, audits)))
    return 0


def table(arguments: Namespace) -> int:
    """Print the table of what has been run."""
    names = ["published", "reference", "against", "selected", "per_target", "timing", "without_twins", *FILTERS]
    endings = {".tex": "latex", ".csv": "csv", ".json": "json", ".html": "html"}
    form = arguments.format or endings.get(Path(arguments.output or "").suffix.lower(), "markdown")
    text = tenfold.table(arguments.runs, form, **{name: getattr(arguments, name) for name in names})
    return _put(text, arguments.output)


def completion(arguments: Namespace) -> int:
    """Print a shell's completion script, as for: eval "$(tenfold completion bash)"."""
    from argcomplete.shell_integration import shellcode

    print(shellcode(["tenfold"], shell=arguments.shell))
    return 0


def export(arguments: Namespace) -> int:
    """Print the held-out predictions of what has been run, as CSV."""
    from tenfold.report.predictions import as_csv

    filters = {name: getattr(arguments, name) for name in FILTERS}
    return _put(as_csv(tenfold.held_out(arguments.runs, **filters)), arguments.output)


def fit(arguments: Namespace) -> int:
    """Select and train a model on all the data, save it, and print its path."""
    print(tenfold.fit(output=arguments.output, **_options(arguments)))
    return 0


def predict(arguments: Namespace) -> int:
    """Score new molecules or graphs with a saved model, as CSV."""
    from tenfold.report.predictions import as_csv

    found = tenfold.predict(arguments.model, arguments.file, config_dir=arguments.config_dir, smiles=arguments.smiles)
    return _put(as_csv(found), arguments.output)


def compare(arguments: Namespace) -> int:
    """Say whether row A is better than row B, on each dataset."""
    options = {name: getattr(arguments, name) for name in ("without_twins", "dataset", "budget")}
    found = tenfold.compare(arguments.a, arguments.b, arguments.runs, **options)
    as_json = arguments.format == "json"
    print(json.dumps({"comparisons": [*map(asdict, found)]}, indent=2) if as_json else "\n".join(map(str, found)))
    return 0


def check(arguments: Namespace) -> int:
    """Recompute the cells of a baseline, and fail if a score has dropped."""
    gate = (tenfold.update_baseline if arguments.update else tenfold.check)(arguments.baseline, **_options(arguments))
    print(gate.markdown())
    if arguments.update:
        log.info("%s %s.", arguments.baseline, "is updated" if gate.passed else "is left as it was")
    for path, render in ((arguments.junit, gate.junit), (arguments.summary, gate.markdown)):
        if path:
            _write(path, render())
    return int(not gate.passed)


def list_configs(arguments: Namespace) -> int:
    """List the datasets, models, budgets and experiments."""
    for group, entries in tenfold.available(arguments.config_dir).items():
        print(f"{group}s", *(f"  {name:18}{about}".rstrip() for name, about in entries.items()), "", sep="\n")
    return 0


def sync(arguments: Namespace) -> int:
    """Rebuild MLflow's view from the record."""
    print(f"MLflow is up to date: {count(tenfold.sync(arguments.runs), 'cell')} logged now.")
    return 0


def _options(arguments: Namespace) -> "Options":
    from tenfold.cli.overrides import expand_overrides

    overrides = expand_overrides(arguments.overrides, multirun=arguments.multirun)
    return {"overrides": overrides, "config_dir": arguments.config_dir}


def _put(text: str, output: str | None) -> int:
    if output:
        _write(output, text)
    else:
        print(text)
    return 0


def _write(name: str, text: str) -> None:
    """In place, because CI systems hand over files that they already hold open."""
    with writing(name):
        (path := Path(name).expanduser()).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n", encoding="utf-8")
