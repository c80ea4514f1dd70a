"""`_target_` entries: classes that a config names by their import path."""

import inspect
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from tenfold.core.errors import ConfigError, one_line, unknown

TARGET = "_target_"


def locate(target: str) -> Callable[..., Any]:
    module, _, name = str(target).rpartition(".")
    try:
        found: Callable[..., Any] = getattr(import_module(module), name)
    except Exception as error:  # importing runs the user's code, which may raise anything
        raise ConfigError(
            f"Cannot import {target} ({one_line(error)}). "
            "A _target_ is module.Class, with the module installed or in the --config-dir folder."
        ) from error
    return found


def build(spec: Mapping[str, Any], *args: object, **offered: object) -> Any:
    """Call the target of `spec` with its other entries, and with those of `offered` that it asks for."""
    target = locate(spec[TARGET])
    wanted = inspect.signature(target).parameters
    given = {key: build(value) if _is_spec(value) else value for key, value in spec.items() if key != TARGET}
    return target(*args, **{key: value for key, value in offered.items() if key in wanted} | given)


def check_arguments(key: str, spec: object) -> None:
    """Refuse entries of the config's `key` that its target would not read."""
    if not isinstance(spec, Mapping) or TARGET not in spec:
        raise ConfigError(f"{key} needs a {TARGET}: the import path of its class.")
    parameters = inspect.signature(locate(spec[TARGET])).parameters
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        for name in spec.keys() - parameters.keys() - {TARGET}:
            raise unknown("key", name, parameters, prefix=f"{key}.")


def target_modules(tree: Mapping[str, Any]) -> set[str]:
    """The modules that define the targets named anywhere in `tree`."""
    modules = {str(tree[TARGET]).rpartition(".")[0]} if TARGET in tree else set()
    return modules.union(*(target_modules(value) for value in tree.values() if isinstance(value, Mapping)))


def _is_spec(value: object) -> bool:
    return isinstance(value, Mapping) and TARGET in value
