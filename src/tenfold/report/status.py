"""How far each cell has come."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass

from tenfold.record.cell import Cell
from tenfold.record.claims import Claims
from tenfold.record.store import Record
from tenfold.report.commands import command_here
from tenfold.report.formats.markdown import escape, grid
from tenfold.report.table import tabulate


@dataclass(frozen=True)
class Progress:
    dataset: str
    model: str
    status: str  # a cell's, or `running`
    trials: int
    done: int
    running: int
    failures: list[str]  # the paths of their tracebacks
    notes: list[str]
    command: str  # that goes on with it


def progress_of(cells: Sequence[Cell], record: Record) -> list[Progress]:
    found = []
    for (row, column), cell in tabulate(cells).cells.items():
        missing = [key for key in cell.begun if not record.trial_path(key).exists()]
        done = cell.trials if cell.status == "complete" else len(cell.begun) - len(missing)
        failures = [str(path) for path in map(record.failure_path, missing) if path.exists()]
        status = "running" if (running := _claimed(missing, record)) else cell.status
        found.append(
            Progress(column, row, status, cell.trials, done, running, failures, cell.notes, command_here(cell))
        )
    return found


def render(found: Sequence[Progress]) -> str:
    lines, notes = [["Cell", "Status", "Trials done", "Running", "Failed"]], []
    for each in found:
        name = f"{each.model} on {each.dataset}"
        counts = f"{each.done:,}/{each.trials:,}", str(each.running or ""), str(len(each.failures) or "")
        lines.append([escape(name), each.status, *counts])
        remarks = [f"{note}." for note in each.notes] * (each.status != "complete")
        remarks += [f"A traceback: {path}" for path in each.failures[:1]]
        remarks += [f"To go on: {each.command}"] * (each.status == "incomplete")
        notes += [f"- {escape(name)}: {escape(' '.join(remarks))}"] * bool(remarks)
    return "\n\n".join(filter(None, [grid(lines), "\n".join(notes)]))


def _claimed(keys: Sequence[str], record: Record) -> int:
    with suppress(OSError), closing(Claims(record.folder)) as claims:  # a read-only record has nobody at work
        return sum(not claims.is_free(key) for key in keys)
    return 0
