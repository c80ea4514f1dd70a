"""The accuracy gate: record cells in a baseline file, and later hold today's code and data to them."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack, cast

from tenfold.api.catalog import Catalog
from tenfold.api.options import Datasets, Names, Options, Sweep, expand
from tenfold.api.planning import Plan, plan_cells
from tenfold.api.running import run_plans
from tenfold.api.setup import Setup
from tenfold.core.errors import ConfigError, TenfoldError
from tenfold.record.baseline import Baseline, Expected, expect, read_baseline, write_baseline
from tenfold.record.cell import Cell
from tenfold.report.gate import Finding, Gate


def check(baseline: str | Path, **options: Unpack[Options]) -> Gate:
    """Compute the cells of `baseline` afresh, and judge each against its recorded score.

    `options` apply to every cell, on top of how it was recorded. No stored score is ever read.
    """
    recorded = read_baseline(Path(baseline).expanduser())
    results = _recompute(recorded.cells, expand(None, None, options))
    return Gate(
        [Finding(each, recorded.tolerance_of(each), now) for each, now in zip(recorded.cells, results, strict=True)]
    )


def update_baseline(
    baseline: str | Path, dataset: Datasets = None, model: Names = None, **options: Unpack[Options]
) -> Gate:
    """Compute cells afresh and record them in `baseline`, beside its others. With none named, renew all that it has.

    The file is left alone unless every cell is complete.
    """
    path = Path(baseline).expanduser()
    sweep = expand(dataset, model, options)
    names_cells = any("dataset" in request or "model" in request for request in sweep.requests)
    recorded = read_baseline(path) if path.exists() or not names_cells else Baseline([])
    if names_cells:
        cells: Sequence[Cell | str] = _run_afresh(plan_cells(sweep, sweep.setup.hardware), sweep.setup)
        entries = [expect(cast(Cell, cell)) for cell in cells]
    else:
        cells = _recompute(recorded.cells, sweep, verify=True)
        entries = [
            old if isinstance(cell, str) else expect(cell) for old, cell in zip(recorded.cells, cells, strict=True)
        ]

    own_tolerances = {each.identity: each.tolerance for each in recorded.cells}
    entries = [replace(each, tolerance=own_tolerances.get(each.identity)) for each in entries]
    gate = Gate([Finding(each, recorded.tolerance_of(each), cell) for each, cell in zip(entries, cells, strict=True)])
    if gate.passed:
        kept = {each.identity: each for each in recorded.cells} if names_cells else {}
        write_baseline(path, replace(recorded, cells=list((kept | {each.identity: each for each in entries}).values())))
    return gate


def _recompute(entries: Sequence[Expected], sweep: Sweep, *, verify: bool = False) -> list[Cell | str]:
    """For each entry its cell, or why it can no longer be run. Changed data is judged, so it is not refused."""
    extra: Mapping[str, Any] = sweep.requests[0]
    if len(sweep.requests) > 1 or "dataset" in extra or "model" in extra:
        raise ConfigError("The baseline says which cells to check. To record others, add --update.")
    plans: list[Plan | str] = []
    for entry in entries:
        try:
            catalog = sweep.catalog if sweep.catalog.config_dir else Catalog(entry.config_dir)
            request = entry.overrides | ({} if verify else {"dataset.verify": False}) | dict(extra)
            (plan,) = plan_cells(Sweep(catalog, sweep.setup, [request]), sweep.setup.hardware)
            plans.append(plan)
        except TenfoldError as error:
            plans.append(str(error))
    cells = iter(_run_afresh([plan for plan in plans if isinstance(plan, Plan)], sweep.setup))
    return [plan if isinstance(plan, str) else next(cells) for plan in plans]


def _run_afresh(plans: list[Plan], setup: Setup) -> list[Cell]:
    """In an empty record, of which only the tracebacks of failures are kept."""
    with tempfile.TemporaryDirectory(prefix="tenfold-") as folder:
        failures = Path(setup.runs_dir).expanduser() / "failures"
        cells = run_plans(plans, replace(setup, runs_dir=folder, tracking="none"), failures) if plans else []
    return [replace(cell, runs_dir=None) for cell in cells]
