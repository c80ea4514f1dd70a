"""What the command line, the API and the record all need to know of some config keys."""

# Overrides that are taken as typed. Hydra cannot parse a `~`, an accent or a bracket, and reads 2024 as a number.
TEXT_KEYS = (
    "runs_dir",
    "name",
    "executor.address",
    "executor.scheduler_file",
    *(f"dataset.{key}" for key in ("path", "folds", "name", "url", "positive", "date_format", "nodes", "vectors")),
    *(f"dataset.{column}" for column in ("targets", "smiles", "id", "group", "date", "text", "ends", "columns")),
)
PATH_KEYS = ("dataset.path", "dataset.nodes", "dataset.folds", "dataset.vectors")  # the last two may also be names
COLUMN_LIST_KEYS = ("dataset.targets", "dataset.ends", "dataset.columns")
CHOICES = {
    "device": ["auto", "cpu", "cuda"],
    "compile": ["auto", "true", "false"],
    "executor": ["local", "dask"],
    "tracking": ["mlflow", "none"],
}
