"""From a request to its config, and what sets that apart from the plain one."""

from pathlib import Path

from tenfold.api.catalog import Catalog, interpolate
from tenfold.api.levels import choose_level, model_for, model_levels, usual_protocol
from tenfold.core.errors import ConfigError
from tenfold.core.keys import PATH_KEYS
from tenfold.core.nested import Tree, flatten, merge, under
from tenfold.core.schema import parse
from tenfold.core.trials import Traits
from tenfold.data.spec import DRAWN_FOLDS, DatasetSpec


def compose(catalog: Catalog, request: Tree) -> tuple[Tree, Tree]:
    """The request with its proper names and absolute paths, and the config that it resolves to.

    The model's overrides are not laid over it here, because one that sets a searched parameter changes the grid.
    """
    request, config, spec = _with_dataset(catalog, request)
    _choose(catalog, request, config, "model")
    _choose(catalog, request, config, "budget", spec.default_budget)
    kind = catalog.get("protocol", config["protocol"])[1].get("kind", "errica") if config["protocol"] else None
    of_model = model_levels(config["model"], built_in=catalog.is_built_in("model", request["model"]))
    level = choose_level(request, spec, of_model, kind)
    _choose(catalog, request, config, "protocol", usual_protocol(spec, level))

    config["model"] = model_for(level, config["model"])
    config = interpolate({key: config[key] for key in ("dataset", "model", "budget", "protocol", "seed")})
    for group in ("dataset", "budget", "protocol"):
        config[group] = merge(config[group], under(group, request))
    return request, config | {"level": level}


def compose_dataset(catalog: Catalog, request: Tree) -> Tree:
    request, config, _ = _with_dataset(catalog, request)
    return merge(interpolate({key: config[key] for key in ("dataset", "seed")})["dataset"], under("dataset", request))


def _with_dataset(catalog: Catalog, request: Tree) -> tuple[Tree, Tree, DatasetSpec]:
    config = catalog.defaults() | {key: value for key, value in request.items() if "." not in key}
    request = dict(request)
    if metric := request.pop("metric", None):
        request["dataset.metric"] = metric
    site_name = str(request.get("dataset.name")).lower()
    if (
        str(config["dataset"]).lower() == "tu"
        and "dataset.path" not in request
        and site_name in catalog.files("dataset")
    ):
        config["dataset"] = request.pop("dataset.name")  # so that it gets its published folds
    _choose(catalog, request, config, "dataset")

    named_folds = [*DRAWN_FOLDS, *config["dataset"].get("fold_files", {})]
    for key in (key for key in PATH_KEYS if request.get(key)):
        path = Path(str(request[key])).expanduser()
        is_name = {"dataset.folds": request[key] in named_folds, "dataset.vectors": not path.exists()}
        if not is_name.get(key):
            request[key] = str(path.absolute())
    return request, config, parse(DatasetSpec, merge(config["dataset"], under("dataset", request)), "dataset.")


def _choose(catalog: Catalog, request: Tree, config: Tree, group: str, usual: str | None = None) -> None:
    """Puts the entry's proper name in the `request`, and its content in the `config`."""
    if (name := config[group] or usual) is None:
        raise ConfigError(f"No {group} is chosen. Try dataset=mutag model=wl; `tenfold list` shows the others.")
    request[group], content = catalog.get(group, name)
    config[group] = dict(content)


def changed(catalog: Catalog, group: str, request: Tree) -> Tree:
    """Of the request's overrides of `group`, those that can change a score."""
    plain = flatten(catalog.get(group, request[group])[1])
    return {
        key: value
        for key, value in under(group, request).items()
        if key not in ("about", "source", "url", "id") and (key not in plain or plain[key] != value)
    }


def settings(catalog: Catalog, request: Tree, traits: Traits) -> Tree:
    """The changes to seed, budget and protocol that can move this kind of model's scores."""
    found = flatten({group: changed(catalog, group, request) for group in ("budget", "protocol")})
    found = ({"seed": request["seed"]} if request.get("seed", 0) != 0 else {}) | found
    if traits.stops_early:
        return {key: value for key, value in found.items() if key != "budget.kernel_candidates"}
    read = [
        "budget.kernel_candidates",
        "protocol.seeds",
        "protocol.splits",
        *(["seed", "protocol.repeats"] * traits.seeded),
    ]
    return {key: value for key, value in found.items() if key in read}
