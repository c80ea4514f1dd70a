"""The commands that compute cells again."""

import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tenfold.core.keys import TEXT_KEYS
from tenfold.core.nested import spell
from tenfold.record.cell import Cell


def command(cell: Cell, overrides: Mapping[str, Any] | None = None) -> str:
    """For a POSIX shell. `overrides` take the place of the cell's own."""
    given = {
        key: value for key, value in (overrides or cell.overrides).items() if (key, value) != ("protocol", "errica")
    }
    first = {key: given[key] for key in ("dataset", "model", "budget")}
    words = ["tenfold", "run", *(["--config-dir", cell.config_dir] if cell.config_dir else [])]
    words += [
        f"{key}={_as_text(value) if key in TEXT_KEYS else _in_grammar(value)}" for key, value in (first | given).items()
    ]
    return shlex.join(words)


def command_here(cell: Cell, overrides: Mapping[str, Any] | None = None) -> str:
    """One that adds to the record in which the cell was found."""
    if cell.runs_dir in (None, Path("runs").absolute()):
        return command(cell, overrides)
    return command(cell, {**(overrides or cell.overrides), "runs_dir": str(cell.runs_dir)})


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        names = (
            name if re.fullmatch(r"[\w.-]+", name) else "'" + name.replace("'", "''") + "'" for name in map(str, value)
        )
        return f"[{','.join(names)}]"
    return f"'{value}'" if str(value).startswith("[") else str(value)


def _in_grammar(value: Any) -> str:
    """As Hydra reads it back: text is quoted unless it is a plain word."""
    if isinstance(value, list):
        return f"[{','.join(map(_in_grammar, value))}]"
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{key}:{_in_grammar(item)}" for key, item in value.items()) + "}"
    if isinstance(value, str) and not re.fullmatch(r"(?i)(?!(true|false|null|inf|nan)$)[a-z_][a-z0-9_.+-]*", value):
        return "'" + re.sub(r"(\\*)('|$)", lambda m: 2 * m[1] + (m[2] and "\\'"), value) + "'"
    return spell(value)
