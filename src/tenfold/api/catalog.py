"""The registry: a YAML file in `conf/`, or in the user's folder of the same shape, is a dataset, model or budget."""

import logging
import sys
from pathlib import Path
from typing import Any, cast

from omegaconf import DictConfig, OmegaConf

from tenfold.core.errors import ConfigError, one_line, unknown
from tenfold.core.nested import Tree

log = logging.getLogger(__name__)
GROUPS = ("dataset", "model", "budget", "protocol", "experiment")
_PACKAGE = Path(__file__).parents[1]
# A wheel carries `conf/` inside the package; a checkout has it at the top.
BUILT_IN = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parents[1] / "conf"


class Catalog:
    def __init__(self, config_dir: str | Path | None = None) -> None:
        self.config_dir = Path(config_dir).expanduser().resolve() if config_dir else None
        self._read: dict[Path, Tree] = {}
        if self.config_dir:
            if not any((self.config_dir / group).is_dir() for group in GROUPS):
                raise ConfigError(
                    f"{config_dir} is not a config folder. It needs a subfolder such as model/ or dataset/ "
                    "with a YAML file for each entry."
                )
            if str(self.config_dir) not in sys.path:
                sys.path.append(str(self.config_dir))  # for the modules that its `_target_`s name

    def files(self, group: str) -> dict[str, Path]:
        """By lower-case name. The user's file wins over a built-in one."""
        folders = [BUILT_IN, *([self.config_dir] if self.config_dir else [])]
        paths = (path for folder in folders for path in sorted(folder.glob(f"{group}/[!.]*")))
        return {path.stem.lower(): path for path in paths if path.suffix in (".yaml", ".yml")}

    def is_built_in(self, group: str, name: str) -> bool:
        return self.files(group)[name].is_relative_to(BUILT_IN)

    def defaults(self) -> Tree:
        return _load(BUILT_IN / "config.yaml")

    def get(self, group: str, name: object) -> tuple[str, Tree]:
        """The entry's proper name, and its content."""
        files, key = self.files(group), str(name).lower()
        if key not in files:
            raise unknown(group, name, files)
        if (path := files[key]) not in self._read:
            if not path.is_relative_to(BUILT_IN) and (BUILT_IN / group / f"{key}.yaml").exists():
                log.warning("Using %s in place of the built-in %s '%s'.", path, group, key)
            content = _load(path)
            self._read[path] = self._compose(group, path) if "defaults" in content else content
        return key, self._read[path]

    def _compose(self, group: str, path: Path) -> Tree:
        """Only a file with a defaults list needs Hydra."""
        from hydra import compose, initialize_config_dir
        from hydra.errors import HydraException

        try:
            with initialize_config_dir(str(path.parents[1]), version_base="1.3"):
                search_path = f"hydra.searchpath=['file://{BUILT_IN.as_posix()}']"
                composed = compose(overrides=[f"+{group}='{path.stem}'", search_path])
        except HydraException as error:
            raise ConfigError(f"Cannot compose {path} ({one_line(error)}). Check its defaults list.") from error
        return cast(Tree, OmegaConf.to_container(composed[group]))


def _load(path: Path) -> Tree:
    try:
        content = OmegaConf.load(path)
    except Exception as error:  # PyYAML, OmegaConf and the codec each have their own
        raise ConfigError(f"Cannot read {path}: {' '.join(str(error).split())}. Mend the YAML.") from error
    if not isinstance(content, DictConfig):
        raise ConfigError(f"{path} must hold `key: value` lines, not a list.")
    return cast(Tree, OmegaConf.to_container(content))


def interpolate(config: dict[str, Any]) -> Tree:
    """Fill in each `${…}`."""
    try:
        return cast(Tree, OmegaConf.to_container(OmegaConf.create(config), resolve=True, throw_on_missing=True))
    except Exception as error:  # a resolver may raise anything
        raise ConfigError(f"Cannot resolve the config ({one_line(error)}). Check its ${{…}} and ??? values.") from error


def available(config_dir: str | Path | None = None) -> dict[str, dict[str, str]]:
    """For each of `dataset`, `model`, `budget`, `protocol` and `experiment`: its names, each with a description."""
    catalog = Catalog(config_dir)
    return {
        group: {name: catalog.get(group, name)[1].get("about", "") for name in sorted(catalog.files(group))}
        for group in GROUPS
    }
