"""Fingerprints of source code, blind to comments, docstrings and layout."""

import ast
import sys
from collections.abc import Iterable
from functools import lru_cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec, resolve_name
from pathlib import Path

import psutil

from tenfold.core.digest import digest

LIBRARIES = ("tenfold", "numpy", "scipy", "scikit-learn", "numba", "torch", "torch-geometric", "grakel", "rdkit")
# Their code is too large to read for every run. Their versions are recorded instead.
FRAMEWORKS = {"torch", "torch_geometric", "sklearn", "grakel", "rdkit"}
_imported: dict[str, float] = {}  # when each of the user's modules was last changed, as this process has it


def fingerprint_modules(modules: Iterable[str]) -> str:
    """Covers `modules`, and all that they import from their own packages, from tenfold or from the user's files."""
    return digest({name: _read(source, package)[0] for name, (source, package) in _sources(modules).items()})


def user_sources(modules: Iterable[str]) -> dict[str, bytes]:
    """The user's own files among those, by their path below an import root."""
    names = {name.rsplit(".", up)[0] for name in _sources(modules) for up in range(name.count(".") + 1)}
    own = {name for name in names if name.partition(".")[0] != "tenfold" and _is_users(name)}  # with their packages
    return {
        name.replace(".", "/") + ("/__init__.py" if package == name else ".py"): source
        for name, (source, package) in _sources(own).items()
        if name.partition(".")[0] != "tenfold"
    }


def forget_edited(modules: Iterable[str]) -> None:
    """Have the user's modules imported afresh if one was edited while this process ran, as happens in a notebook."""
    own = [name for name in _sources(modules) if name.partition(".")[0] != "tenfold" and _is_users(name)]
    files = {name: Path(spec.origin) for name in own if (spec := _find(name)) and spec.origin}
    started = psutil.Process().create_time()
    edited = [n for n, file in files.items() if n in sys.modules and file.stat().st_mtime > _imported.get(n, started)]
    for name in own if edited else []:
        sys.modules.pop(name, None)
    _imported.update({name: file.stat().st_mtime for name, file in files.items()})


def _sources(modules: Iterable[str]) -> dict[str, tuple[bytes, str]]:
    """Each module's text and package."""
    pending = set(modules)
    own = ({name.partition(".")[0] for name in pending} | {"tenfold"}) - FRAMEWORKS
    found: dict[str, tuple[bytes, str]] = {}
    seen: set[str] = set()
    while pending:
        seen.add(name := pending.pop())
        spec = _find(name) if name.partition(".")[0] in own or _is_users(name) else None
        if spec and spec.origin and spec.origin.endswith(".py"):
            found[name] = Path(spec.origin).read_bytes(), spec.parent or ""
            pending |= _read(*found[name])[1] - seen
    return found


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
