"""Config values as dataclasses, so that a key which nothing reads is an error."""

from collections.abc import Mapping
from dataclasses import MISSING, fields
from typing import Any, TypeVar

from tenfold.core.errors import ConfigError, unknown

T = TypeVar("T")


def parse(schema: type[T], values: Mapping[str, Any], prefix: str) -> T:
    known = {field.name: field for field in fields(schema)}  # type: ignore[arg-type]
    for key in values.keys() - known.keys():
        raise unknown("key", key, known, prefix)
    for name, field in known.items():
        if name not in values and field.default is MISSING and field.default_factory is MISSING:
            raise ConfigError(f"{prefix}{name} is not set. Give it a value.")
    return schema(**values)
