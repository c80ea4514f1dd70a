import pytest

from tenfold.core.source import fingerprint_modules

FILES = {
    "some_model.py": "import numpy\nfrom some_parts import layer\n\n\ndef f():\n    import some_lazy\n",
    "some_parts/__init__.py": "",
    "some_parts/layer.py": "from .deep import WIDTH\n",
    "some_parts/deep.py": 'WIDTH = 1\n\n\ndef g():\n    """Old."""\n',
    "some_parts/unused.py": "X = 1\n",
    "some_lazy.py": "Y = 1\n",
}


@pytest.mark.parametrize(
    ("file", "old", "new", "matters"),
    [
        ("some_parts/deep.py", "= 1", "= 2", True),
        ("some_lazy.py", "= 1", "= 2", True),
        ("some_parts/unused.py", "= 1", "= 2", False),
        ("some_parts/deep.py", "= 1", "= (1)  # why\n\n", False),
        ("some_parts/deep.py", "Old.", "New.", False),
    ],
)
def test_a_fingerprint_follows_imports_and_ignores_prose(tmp_path, monkeypatch, file, old, new, matters):
    (tmp_path / "some_parts").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    before = fingerprint_modules(["some_model"])
    (tmp_path / file).write_text(FILES[file].replace(old, new))
    assert (fingerprint_modules(["some_model"]) != before) == matters
