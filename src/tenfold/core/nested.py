"""Nested settings, and their flat form with dotted keys."""

from collections.abc import Mapping
from typing import Any

Tree = dict[str, Any]


def flatten(tree: Mapping[str, Any], prefix: str = "") -> Tree:
    """{"a": {"b": 1}} -> {"a.b": 1}"""
    flat: Tree = {}
    for key, value in tree.items():
        if isinstance(value, Mapping):
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def nest(flat: Mapping[str, Any]) -> Tree:
    """{"a.b": 1} -> {"a": {"b": 1}}. Where keys collide, the later one wins."""
    tree: Tree = {}
    for dotted, value in flatten(flat).items():
        *parents, leaf = dotted.split(".")
        branch = tree
        for parent in parents:
            if not isinstance(branch.get(parent), dict):
                branch[parent] = {}
            branch = branch[parent]
        branch[leaf] = value
    return tree


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Tree:
    """A copy of `base` with `changes`, which may be nested or dotted, laid over it."""
    return nest(flatten(base) | flatten(changes))


def under(prefix: str, flat: Mapping[str, Any]) -> Tree:
    """The entries below `prefix`, without it."""
    return {key.removeprefix(f"{prefix}."): value for key, value in flat.items() if key.startswith(f"{prefix}.")}


def as_list(value: Any) -> list[Any]:
    """Where a config takes a list, it also takes one value alone."""
    return list(value) if isinstance(value, list | tuple) else [value]


def spell(value: object) -> str:
    """A value as it is typed on the command line."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(spell, value))}]"
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{key}:{spell(item)}" for key, item in value.items()) + "}"
    return "null" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def label(flat: Mapping[str, Any]) -> str:
    """'depth=1, width=16': each key by its last part, unless two would then look alike."""
    leaves = [key.rpartition(".")[2] for key in flat]
    names = [leaf if leaves.count(leaf) == 1 else key for key, leaf in zip(flat, leaves, strict=True)]
    return ", ".join(sorted(f"{name}={spell(value)}" for name, value in zip(names, flat.values(), strict=True)))
