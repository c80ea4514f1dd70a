"""`_target_` entries: classes that a config names by their import path."""

import inspect
import sys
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
        mend = "A _target_ is module.Class, with the module installed or in the --config-dir folder"
        if module in sys.stdlib_module_names:
            mend = f"Python has a module {module} of its own, so rename yours"
        raise ConfigError(f"Cannot import {target} ({one_line(error)}). {mend}.") from error
    return found


def build(spec: Mapping[str, Any], *args: object, **offered: object) -> Any:
    """Call the target of `spec` with its other entries, and with those of `offered` that it asks for."""
    target = locate(spec[TARGET])
    wanted = inspect.signature(target).parameters
    given = {key: _argument(value) for key, value in spec.items() if key != TARGET}
    return target(*args, **{key: value for key, value in offered.items() if key in wanted} | given)


def check_arguments(key: str, spec: object) -> None:
    """Refuse entries of the config's `key` that its target would not read."""
    if not isinstance(spec, Mapping) or TARGET not in spec:
        raise ConfigError(f"{key} needs a {TARGET}: the import path of its class.")
    for name in spec.keys() - {TARGET}:
        if not takes(spec[TARGET], name):
            raise unknown("key", name, inspect.signature(locate(spec[TARGET])).parameters, prefix=f"{key}.")


def takes(target: str, argument: str) -> bool:
    parameters = inspect.signature(locate(target)).parameters
    return argument in parameters or any(each.kind is each.VAR_KEYWORD for each in parameters.values())


def targets_in(tree: object) -> set[str]:
    """The targets named anywhere in `tree`."""
    if isinstance(tree, Mapping):
        return ({str(tree[TARGET])} if TARGET in tree else set()) | targets_in(list(tree.values()))
    return {target for item in tree for target in targets_in(item)} if isinstance(tree, list) else set()


def target_modules(tree: object) -> set[str]:
    return {target.rpartition(".")[0] for target in targets_in(tree)}


def is_built_in(tree: object) -> bool:
    """It names nothing but our models, and the optimisers and forests that they use."""
    return all(target.startswith(("tenfold.", "torch.optim.", "sklearn.")) for target in targets_in(tree))


def _argument(value: Any) -> Any:
    if isinstance(value, Mapping) and TARGET in value:
        return build(value)
    return list(map(_argument, value)) if isinstance(value, list) else value


def build_checked(key: str, spec: Any, *args: object, **offered: object) -> Any:
    """Build a config's object while planning, so that bad arguments stop the run before it starts."""
    check_arguments(key, spec)
    try:
        return build(spec, *args, **offered)
    except ConfigError as error:
        raise ConfigError(f"{key}: {error}") from error
    except Exception as error:  # the user's constructor may raise anything
        raise ConfigError(f"Cannot build {key} from {spec} ({one_line(error)}). Check its values.") from error
