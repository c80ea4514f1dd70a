"""A model whose fits do what a test tells them to, and ways to watch its workers."""

import time
from pathlib import Path

import psutil
from helpers import run, user_model

SCRIPTED = """
    import os, signal, time, uuid
    from pathlib import Path
    import numpy as np
    from sklearn.linear_model import LogisticRegression

    HOME = Path({home!r})

    def once():
        try:
            (HOME / "once").mkdir()
        except FileExistsError:
            return False
        return True

    class Sizes:
        def __call__(self, graphs):
            return np.c_[graphs.sizes, graphs.edge_counts]

    class Scripted(LogisticRegression):
        def fit(self, x, y):
            (HOME / "fits" / f"{{os.getpid()}}-{{uuid.uuid4().hex}}").touch()
            exec((HOME / "script").read_text())
            return super().fit(x, y)
"""
SCRIPTED_TRIALS = 50


def scripted():
    """The cheap model `scripted` in `my_conf`. Each fit leaves a file in `fits`, and then runs the `script`."""
    Path("fits").mkdir()
    script("")
    yaml = """
        {learner: sklearn, features: {_target_: MODULE.Sizes}, estimator: {_target_: MODULE.Scripted},
         grid: {estimator: {C: [0.001, 1.0]}}}
    """
    return user_model("scripted", SCRIPTED.format(home=str(Path.cwd())), yaml)


def script(code):
    Path("script.new").write_text(code)
    Path("script.new").replace("script")


def fits():
    """The process of each fit so far."""
    return [int(path.name.partition("-")[0]) for path in Path("fits").iterdir()]


def run_scripted(overrides, **options):
    return run("scripted", overrides, config_dir="my_conf", **options)[0]


def wait_for(condition):
    """The limit only keeps a broken test from hanging."""
    end = time.monotonic() + 180
    while not (found := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.02)
    return found


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
