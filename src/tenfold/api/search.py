"""From a model's YAML, its overrides and a budget to the candidates that compete in each fold."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from tenfold.core.building import TARGET, takes
from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError, require_choice, require_integer
from tenfold.core.nested import Tree, as_list, flatten, merge, nest, under

NOT_PARAMETERS = ("about", "source", "learner", "grid", "budgets", "cases", "exempt", "runs_on", "on_nodes")
TOGETHER = "together"  # a factor whose options each set several parameters


@dataclass(frozen=True)
class Budget:
    """The keys of a file in `conf/budget/`. Each is an upper limit, and `None` is no limit."""

    about: str = ""
    candidates: int | None = None  # of a network
    kernel_candidates: int | None = None
    max_epochs: int | None = None
    patience: int | None = None

    def __post_init__(self) -> None:
        for key, limit in vars(self).items():
            if key != "about" and limit is not None:
                require_integer(f"budget.{key}", limit)


def apply_cases(model: Tree, facts: Mapping[str, str]) -> Tree:
    """Lay each of `cases` whose `when` fits the `facts` over the model. Its grid or budgets replace the model's."""
    for case in model.get("cases", []):
        if not isinstance(case, Mapping) or not isinstance(case.get("when"), Mapping):
            raise ConfigError("Each of model.cases needs a condition, such as `when: {dataset: [dd, nci1]}`.")
        for fact in case["when"]:
            require_choice("condition of model.cases", fact, facts)
        if all(facts[fact].lower() in [str(v).lower() for v in as_list(ok)] for fact, ok in case["when"].items()):
            kept = {key: value for key, value in model.items() if not (key in ("grid", "budgets") and key in case)}
            model = merge(kept, {key: value for key, value in case.items() if key != "when"})
    return model


def candidates(model: Tree, overrides: Tree, budget_name: str, budget: Budget, *, stops_early: bool) -> list[Tree]:
    """In grid order, the last factor varying fastest. `overrides` are dotted keys below `model.`."""
    for key in overrides:
        if (top := key.partition(".")[0]) in NOT_PARAMETERS and top != "grid":
            raise ConfigError(f"model.{top} can only be set in a YAML file. To search other values, set model.grid.*.")
    pins = {key: value for key, value in overrides.items() if key.partition(".")[0] != "grid"}
    fixed = flatten({key: value for key, value in model.items() if key not in NOT_PARAMETERS})
    factors = _factors(model.get("grid")) | _factors((model.get("budgets") or {}).get(budget_name))
    wished = _factors(under("grid", overrides))  # last, so that they win over any `together`
    factors = {key: options for key, options in factors.items() if key not in wished} | wished

    found: dict[str, Tree] = {}
    for options in product(*factors.values()):
        own = fixed | {key: value for option in options for key, value in option.items()}
        candidate = merge(nest({key: value for key, value in own.items() if _still_read(key, pins)}), pins)
        for key in ("max_epochs", "patience") if stops_early else ():
            if (limit := getattr(budget, key)) and isinstance(wish := candidate.get(key, limit) or limit, int):
                candidate[key] = min(wish, limit)
        found[digest(candidate)] = candidate

    # Ordering by digest is a seeded sample that keeps most of its members when the grid changes a little.
    kept = set(sorted(found)[: budget.candidates if stops_early else budget.kernel_candidates])
    return [candidate for key, candidate in found.items() if key in kept]


def changes(model: Tree, overrides: Tree) -> Tree:
    """The overrides that make a variant: all but those that repeat a value which never varies."""
    fixed = flatten(model)
    grids = [model.get("grid"), *(model.get("budgets") or {}).values()]
    grids += [case.get("grid") for case in model.get("cases", [])]
    varying = {key for grid in grids for options in _factors(grid).values() for option in options for key in option}
    varying |= {key for case in model.get("cases", []) for key in flatten(case)}
    return {key: value for key, value in overrides.items() if key in varying or key not in fixed or fixed[key] != value}


def searched_keys(found: list[Tree]) -> list[str]:
    flat = [flatten(candidate) for candidate in found]
    return [
        key for key in {k: None for each in flat for k in each} if any(c.get(key) != flat[0].get(key) for c in flat)
    ]


def _still_read(key: str, pins: Tree) -> bool:
    """An override that swaps a class drops the YAML's arguments that the new one does not take."""
    owner, _, argument = key.rpartition(".")
    swapped = pins.get(f"{owner}.{TARGET}")
    return not swapped or takes(swapped, argument)


def _factors(grid: Any) -> dict[str, list[Tree]]:
    """Each factor's options, an option being the dotted parameters that it sets."""
    if not isinstance(grid or {}, Mapping):
        raise ConfigError(f"A grid maps parameters to lists of values, as in `lr: [0.01, 0.001]`, not {grid!r}.")
    factors = {}
    for key, values in flatten(grid or {}).items():
        if values == []:
            raise ConfigError(f"model.grid.{key} is empty. List at least one value.")
        if key.rpartition(".")[2] != TOGETHER:
            factors[key] = [flatten({key: value}) for value in as_list(values)]
        elif all(isinstance(value, Mapping) for value in as_list(values)):
            factors[key] = [flatten(value, key.removesuffix(TOGETHER)) for value in values]
        else:
            raise ConfigError(f"model.grid.{key} must list mappings, as in `[{{width: 32, depth: 2}}]`.")
    return factors
