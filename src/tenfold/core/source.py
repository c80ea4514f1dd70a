"""Fingerprints of source code, blind to comments, docstrings and layout."""

import ast
import sys
from collections.abc import Iterable
from functools import lru_cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec, resolve_name
from pathlib import Path

from tenfold.core.digest import digest

LIBRARIES = ("tenfold", "numpy", "scipy", "scikit-learn", "numba", "torch", "torch-geometric", "rdkit")
# Their code is too large to read for every run. Their versions are recorded instead.
FRAMEWORKS = {"torch", "torch_geometric", "sklearn", "grakel", "rdkit"}


def fingerprint_modules(modules: Iterable[str]) -> str:
    """Covers `modules`, and all that they import from their own packages, from tenfold or from the user's files."""
    pending = set(modules)
    own = ({name.partition(".")[0] for name in pending} | {"tenfold"}) - FRAMEWORKS
    trees: dict[str, str] = {}
    seen: set[str] = set()
    while pending:
        seen.add(name := pending.pop())
        spec = _find(name) if name.partition(".")[0] in own or _is_users(name) else None
        if spec and spec.origin and spec.origin.endswith(".py"):
            trees[name], imports = _read(Path(spec.origin).read_bytes(), spec.parent or "")
            pending |= imports - seen
    return digest(trees)


@lru_cache(maxsize=1)
def versions() -> dict[str, str]:
    found = {"python": sys.version.split()[0]}
    for library in LIBRARIES:
        try:
            found[library] = version(library)
        except PackageNotFoundError:
            continue
    return found


def _is_users(name: str) -> bool:
    top = name.partition(".")[0]
    if top in sys.stdlib_module_names or top in FRAMEWORKS or not (spec := _find(top)):
        return False
    places = [spec.origin] if spec.origin else list(spec.submodule_search_locations or [])
    return not any({"site-packages", "dist-packages"} & set(Path(place).parts) for place in places)


def _find(name: str) -> ModuleSpec | None:
    """Like `find_spec`, but imports no parent package."""
    parent, _, _ = name.rpartition(".")
    if not parent:
        return find_spec(name) if name and name != "__main__" else None
    folders = spec.submodule_search_locations if (spec := _find(parent)) else None
    return PathFinder.find_spec(name, list(folders)) if folders else None


@lru_cache(maxsize=1024)
def _read(source: bytes, package: str) -> tuple[str, frozenset[str]]:
    """The digest of a module's syntax tree, and the names of what it may import."""
    tree = ast.parse(source)
    imports: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            imports |= {module, *(f"{module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
    return digest(ast.unparse(tree)), frozenset(imports)
