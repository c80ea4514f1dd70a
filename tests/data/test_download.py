import io
import os
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from toys import stratified_folds, toy_graphs, write_folds, write_tu

from tenfold.core.errors import ConfigError, DataError
from tenfold.core.folds import fingerprint_folds
from tenfold.data.dataset import load_dataset
from tenfold.data.packed import load_packed
from tenfold.data.spec import DatasetSpec
from tenfold.data.tu import TUReader


def zipped(folder):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for file in folder.iterdir():
            archive.write(file, f"TOY/{file.name}")
    return content.getvalue()


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A server on 127.0.0.1 with a dataset and two sets of folds, and the spec that points at it."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            if self.path not in server.files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(server.files[self.path])))
            self.end_headers()
            self.wfile.write(server.files[self.path][: server.hang_up_after])

        def log_message(self, *_):
            pass

    monkeypatch.setenv("TENFOLD_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("TENFOLD_CACHE", str(tmp_path / "cache"))
    server = HTTPServer(("127.0.0.1", 0), Handler)
    url = f"http://127.0.0.1:{server.server_port}"
    graphs, y = toy_graphs(20)
    folder = write_tu(tmp_path / "TOY", graphs, y)
    server.asked, server.hang_up_after, server.files, published = [], None, {"/TOY.zip": zipped(folder)}, {}
    for seed, features in enumerate(["degree", "constant"], start=5):
        folds = stratified_folds(y, 10, seed)
        server.files[f"/{features}.json"] = Path(write_folds("folds.json", folds)).read_bytes()
        published[features] = {"by": "Them", "file": f"splits/{features}/TOY.json", "url": f"{url}/{features}.json"}
        published[features]["digest"] = fingerprint_folds(folds)
    expect = {"content": load_packed(TUReader(folder, DatasetSpec()), DatasetSpec()).content}
    server.spec = DatasetSpec(
        name="TOY", url=url, features="degree", folds="them", fold_files={"them": published}, expect=expect
    )
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def stored(folder="data"):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file())


def test_what_is_missing_is_downloaded_once(site):
    assert len(load_dataset(site.spec).task.y) == len(load_dataset(site.spec).task.y) == 20
    assert site.asked == ["/TOY.zip", "/degree.json"]
    assert stored() == ["splits/degree/TOY.json", "tu/TOY.zip"]


def test_the_features_pick_their_own_published_folds(site):
    for features, entry in site.spec.fold_files["them"].items():
        assert fingerprint_folds(load_dataset(replace(site.spec, features=features)).folds) == entry["digest"]
    with pytest.raises(ConfigError, match="No folds are published for features=labels"):
        load_dataset(replace(site.spec, features="labels"))


def test_a_read_only_dataset_folder_sends_downloads_to_the_cache(site, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # permission bits do not bind root
    load_dataset(site.spec)
    assert (stored(), stored("cache/data")) == ([], ["splits/degree/TOY.json", "tu/TOY.zip"])


@pytest.mark.parametrize("fault", ["missing", "cut short", "a web page", "other graphs"])
def test_a_bad_download_leaves_nothing_and_says_where_a_copy_goes(site, tmp_path, fault):
    if fault == "missing":
        del site.files["/TOY.zip"]
    elif fault == "cut short":
        site.hang_up_after = 500
    else:
        other = zipped(write_tu(tmp_path / "other" / "TOY", *toy_graphs(20, seed=1)))
        site.files["/TOY.zip"] = b"<html>Sign in</html>" if fault == "a web page" else other
    with pytest.raises(DataError) as raised:
        load_dataset(site.spec)
    assert f"Put a copy at {tmp_path / 'data' / 'tu' / 'TOY.zip'}" in str(raised.value)
    assert stored() == []


def test_other_folds_never_pass_for_the_published_ones(site):
    site.files["/degree.json"] = site.files["/constant.json"]
    with pytest.raises(DataError, match="does not hold the folds of Them"):
        load_dataset(site.spec)
    assert stored() == ["tu/TOY.zip"]


def test_any_dataset_of_the_site_runs_by_name(site, command):
    arguments = "dataset=tu", "dataset.name=TOY", f"dataset.url={site.spec.url}", "model=wl", "budget=quick"
    status, out, _ = command("run", *arguments, "workers=0", "tracking=none")
    assert status == 0
    assert "TOY |" in out
