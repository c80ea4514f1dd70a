import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("tenfold comp", {"compare", "completion"}),
        ("tenfold run dataset=mutag bud", {"budget="}),
        ("tenfold run dataset=imdb", {"imdb-binary", "imdb-multi"}),
        ("tenfold run model=wl,sage-m", {"wl,sage-mean"}),
        ("tenfold run --config-dir mine model=my", {"my-net"}),
        ("tenfold table --ref", {"--reference"}),
        ("tenfold table --budget q", {"quick"}),
    ],
)
def test_bash_completes_commands_options_and_overrides(typed, offered, command):
    Path("mine/model").mkdir(parents=True)
    Path("mine/model/my-net.yaml").touch()
    status, script, _ = command("completion", "bash")
    press_tab = (
        f"COMP_LINE='{typed}' COMP_POINT={len(typed)} COMP_TYPE=9; _python_argcomplete tenfold; echo ${{COMPREPLY[@]}}"
    )
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-c", f"{script}\nCOMP_WORDBREAKS=' ='\n{press_tab}"],
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert (status, set(done.stdout.split())) == (0, offered)
