"""Whether two cells may be compared, and what the comparison says."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tenfold.core.errors import ConfigError, unknown
from tenfold.core.metrics import METRICS
from tenfold.core.nested import Tree, label
from tenfold.record.cell import Cell
from tenfold.report.commands import command_here
from tenfold.report.statistics import ALPHA, Difference, corrected_t_test, holm
from tenfold.report.table import Table

Verdict = Literal["better", "worse", "indistinguishable", "none"]
BUDGET_ORDER = {"quick": -1, "standard": 1, "paper": 2}


@dataclass(frozen=True)
class Comparison:
    """Row `a` against row `b` on one dataset. `difference` is of `a − b`, and `None` unless both are complete."""

    dataset: str
    a: str
    b: str
    verdict: Verdict
    difference: Difference | None
    reason: str = ""  # why there is no verdict
    commands: tuple[str, ...] = ()  # that would earn one
    metric: str = "accuracy"

    def show(self, value: float) -> str:
        """A difference, with its sign."""
        like = max(abs(self.difference.low), abs(self.difference.high)) if self.difference else None
        return METRICS[self.metric].show(value, like, "+")

    def __str__(self) -> str:
        start = f"{self.dataset}: "
        if self.difference:
            d = self.difference
            test = f" (95% interval {self.show(d.low)} to {self.show(d.high)}, p = {d.p:.2g})" * (
                self.verdict != "none"
            )
            start += f"{self.a} − {self.b} = {self.show(d.mean)}{test}. "
        if self.verdict == "none":
            return "\n  ".join(
                [f"{start}No verdict: {self.reason}.{' To earn one, run:' * bool(self.commands)}", *self.commands]
            )
        if self.verdict == "indistinguishable":
            return f"{start}These folds cannot tell {self.a} from {self.b}."
        return f"{start}{self.a} is {self.verdict} than {self.b}."


def effort(cell: Cell) -> tuple[str, Tree]:
    """What must be equal for two networks to have had the same chance."""
    return cell.budget, {key: value for key, value in cell.settings.items() if key != "seed"}


def obstacle(*cells: Cell) -> str:
    """Why these cells can have no verdict among them, if there is a reason."""
    networks = [cell for cell in cells if cell.learner == "neural"]
    for cell in cells:
        if cell.status != "complete":
            return f"{cell.row} is {cell.status}"
    if len({len(cell.scores) for cell in cells}) > 1:
        return "they ran with unequal numbers of seeds"
    if cells and all(
        cell.over == "seeds" and len(set(cell.scores)) == 1 and cell.learner != "neural" for cell in cells
    ):
        return "on one split, models that ignore the seed have no spread to test"
    if any(cell.budget == "quick" for cell in networks):
        return "a network at budget=quick is not trained enough to judge"
    if any(effort(cell) != effort(networks[0]) for cell in networks):
        efforts = dict.fromkeys(f"{budget} {label(limits)}".strip() for budget, limits in map(effort, networks))
        return f"the networks had unequal budgets ({' and '.join(efforts)})"
    return ""


def remedies(*cells: Cell) -> tuple[str, ...]:
    """The commands that bring the networks to the best budget among them, or to `standard`, and finish the rest."""
    efforts = [effort(cell) for cell in cells if cell.learner == "neural" and cell.budget != "quick"]
    budget, limits = max(efforts, key=lambda e: (not e[1], BUDGET_ORDER.get(e[0], 0)), default=("standard", {}))
    found = []
    for cell in cells:
        if cell.learner == "neural" and effort(cell) != (budget, limits):
            kept = {k: v for k, v in cell.overrides.items() if not k.startswith(("budget.", "protocol."))}
            kept |= {k: v for k, v in cell.overrides.items() if k == "protocol.splits"}  # which decides the column
            found.append(command_here(cell, kept | {"budget": budget} | limits))
        elif cell.status != "complete":
            found.append(command_here(cell))
    return tuple(dict.fromkeys(found))


def compare_rows(table: Table, column: str, pairs: Sequence[tuple[str, str]]) -> list[Comparison]:
    """Compare each pair of rows, with Holm's correction over those that can have a verdict."""
    found = []
    for names in pairs:
        a, b = (table.cells[name, column] for name in names)
        difference = None
        if a.status == b.status == "complete" and len(a.scores) == len(b.scores):
            test_to_train = sum(fold.test_size for fold in a.folds) / sum(fold.train_size for fold in a.folds)
            difference = corrected_t_test(a.scores, b.scores, test_to_train)
        reason = obstacle(a, b)
        found.append(Comparison(column, *names, "none", difference, reason, remedies(a, b) if reason else (), a.metric))

    judged = {place: each.difference for place, each in enumerate(found) if each.difference and not each.reason}
    for (place, difference), p in zip(judged.items(), holm([d.p for d in judged.values()]), strict=True):
        gain = METRICS[table.cells[found[place].a, column].metric].sign * difference.mean
        verdict: Verdict = "indistinguishable" if p >= ALPHA else "better" if gain > 0 else "worse"
        found[place] = replace(found[place], verdict=verdict, difference=replace(difference, p=float(p)))
    return found


def rows_like(table: Table, name: str) -> list[str]:
    """The rows that `name` may mean: by full label, or else at whichever budgets and settings they were run."""
    labels = {
        row: [row, cell.row, cell.variant, f"{cell.row} [shipped]" * bool(cell.shipped)]
        for (row, _), cell in table.cells.items()
    }
    for tidy in (str, lambda text: "".join(text.lower().split())):
        if rows := [row for row in table.rows if name and tidy(name) in map(tidy, labels[row])]:
            return rows
    return []


def rows_named(table: Table, name: str) -> list[str]:
    if not (rows := rows_like(table, name)):
        raise unknown("row", name, table.rows)
    return rows


def _fairest(table: Table, column: str, pairs: list[tuple[str, str]]) -> tuple[str, str]:
    """Of several versions of two rows, the user's own, and those that can have a verdict, at the fullest budget."""

    def merit(pair: tuple[str, str]) -> tuple[int, ...]:
        cells = [table.cells[row, column] for row in pair]
        return (
            -sum(bool(cell.shipped) for cell in cells),
            not obstacle(*cells),
            sum(BUDGET_ORDER.get(c.budget, 0) for c in cells),
            -sum(len(c.settings) for c in cells),
        )

    return max(pairs, key=merit)


def compare_two(table: Table, a: str, b: str) -> list[Comparison]:
    """On each dataset that both were run on."""
    rows = rows_named(table, a), rows_named(table, b)
    if rows[0] == rows[1]:
        raise ConfigError(f"'{a}' and '{b}' are the same row. Name two different ones.")
    found, datasets = [], set()
    for column in table.columns:
        cells = table.column(column)
        if pairs := [(x, y) for x in rows[0] for y in rows[1] if x in cells and y in cells and x != y]:
            found += compare_rows(table, column, [_fairest(table, column, pairs)])
            datasets.add(cells[pairs[0][0]].dataset)

    of_a, of_b = ({cell.dataset: cell for (row, _), cell in table.cells.items() if row in each} for each in rows)
    for dataset in sorted(of_a.keys() & of_b.keys() - datasets):
        theirs = {key: value for key, value in of_a[dataset].overrides.items() if key.startswith("dataset")}
        own = {key: value for key, value in of_b[dataset].overrides.items() if not key.startswith("dataset")}
        raise ConfigError(
            f"{a} and {b} were run on unequal folds or data of {dataset}, so their scores cannot be paired.\n"
            f"Run both on today's data and the same folds, as in: {command_here(of_b[dataset], own | theirs)}"
        )
    if not found:
        raise ConfigError(f"{a} and {b} share no dataset. Run them on the same one.")
    return found


def compare_against(table: Table, name: str) -> list[Comparison]:
    """Every other row against the one named, corrected for their number on each dataset."""
    references, found = rows_named(table, name), []
    for column in table.columns:
        cells = table.column(column)
        if present := [row for row in references if row in cells]:
            others = [row for row in cells if row not in references]
            found += compare_rows(table, column, [_fairest(table, column, [(o, r) for r in present]) for o in others])
    if not found:
        raise ConfigError(f"No other row was run on the same data and folds as {name}. Run one, then compare.")
    return found
