import gzip
import shutil
from pathlib import Path

import numpy as np
import pytest
from built_in import models_of
from helpers import plan, run
from numpy.testing import assert_allclose, assert_array_equal
from toys import stratified_folds, write_folds, write_rows

import tenfold
from tenfold.core.errors import ConfigError, DataError
from tenfold.data.word_vectors import word_vectors

RANDOM = np.random.RandomState(0)
CLOUDS = [(RANDOM.randn(3 + n % 4, 3) / 4 + n // 10).round(3) for n in range(20)]
WORDS = {"goal": [1, 0.5], "keeper": [0.75, 0], "serve": [-1, 0.25], "café": [-0.5, -1]}
TEXTS = [("ball", "The keeper, a GOAL; goal!"), ("net", "Serve at the cafe\u0301, xyzzy")] * 10


def load(reader, path, **keys):
    return plan(
        "deepsets", reader, **{f"dataset.{key}": value for key, value in (keys | {"path": path}).items()}
    ).dataset


def cloud_rows():
    return [["set", "label", "x", "y", "z"]] + [[f"s{n}", "ab"[n // 10], *p] for n, c in enumerate(CLOUDS) for p in c]


def cloud_files(suffix):
    for n, cloud in enumerate(CLOUDS):
        (path := Path("shapes", "ab"[n // 10], "train" if n % 10 > 4 else "test", f"{n:02}{suffix}")).parent.mkdir(
            parents=True, exist_ok=True
        )
        options = {"delimiter": ",", "header": "x,y,z", "comments": ""} if suffix == ".csv" else {}
        np.save(path, cloud) if suffix == ".npy" else np.savetxt(path, cloud, **options)
    Path("shapes/README.txt").write_text("Some shapes.")
    return "shapes"


@pytest.mark.parametrize("form", ["table", "spreadsheet", ".xyz", ".csv", ".npy", "zip"])
def test_sets_read_alike_from_a_table_or_from_files(form):
    path, rows = "sets.csv", cloud_rows()
    if form == "spreadsheet":
        labelled_once = [
            [r[0], r[1] * (r[0] != above[0]), *(str(v).replace(".", ",") for v in r[2:])]
            for above, r in zip([[""], *rows], rows, strict=False)
        ]
        write_rows(path, [["My clouds"], [], *labelled_once], ";", "\r\n")
    elif form == "table":
        write_rows(path, rows)
    else:
        path = shutil.make_archive("z", "zip", ".", cloud_files(".xyz")) if form == "zip" else cloud_files(form)
    task = load("sets", path).task
    assert_allclose(task.graphs.x, np.concatenate(CLOUDS), atol=1e-6)
    assert_array_equal(task.graphs.sizes, [len(cloud) for cloud in CLOUDS])
    assert (task.y.tolist(), task.targets.classes) == ([0] * 10 + [1] * 10, (("a", "b"),))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["lone", "a", "", "", ""], "line 3: the set 'lone' has an empty element"),
        (["s0", "b", 1, 2, 3], "line 3: 'b' in 'label' differs from the first label of the set 's0'"),
        (["s0", "a", 1, "", 3], "line 3: '' in 'y' is no value"),
    ],
)
def test_a_faulty_row_names_its_set(row, message):
    write_rows("sets.csv", [*cloud_rows()[:2], row, *cloud_rows()[2:]])
    with pytest.raises(DataError, match=message):
        load("sets", "sets.csv")


@pytest.mark.parametrize(("text", "message"), [("\n", "is empty"), ("1 2\n", "has 2 numbers for each element")])
def test_a_faulty_file_names_its_set(text, message):
    Path(cloud_files(".xyz"), "b/test/odd.xyz").write_text(text)
    with pytest.raises(DataError, match=f"'b/test/odd.xyz' in .* {message}"):
        load("sets", "shapes")


def test_every_set_model_learns_point_clouds_and_models_of_edges_are_refused():
    write_rows("sets.csv", cloud_rows())
    overrides = {"dataset": "sets", "dataset.path": "sets.csv", "protocol.repeats": 1, "budget.candidates": 1}
    overrides |= {"dataset.folds": write_folds("folds.json", stratified_folds(np.arange(20) // 10, 2, seed=0))}
    cells = run(list(models_of("sets")), overrides, metric="error")
    assert {cell.model: cell.mean for cell in cells if cell.mean > 35} == {}
    assert "error in percent (lower is better)" in tenfold.table(cells)
    with pytest.raises(ConfigError, match="Try model=deepsets"):
        run("gin", overrides)
    with pytest.raises(ConfigError, match="not of sets"):
        tenfold.fit(model="deepsets", overrides=overrides)


def glove(name="v.txt", first=""):
    lines = [
        f"{word} {' '.join(map(str, vector))}" for word, vector in {"Goal": [9, 9], "at x@y.z": [7, 7], **WORDS}.items()
    ]
    text = (first + "\r\n".join(lines).replace("keeper", "Keeper")).encode()
    Path(name).write_bytes(gzip.compress(text) if name.endswith(".gz") else text)
    return name


def binary(cut=0):
    entries = b"".join(f"{word} ".encode() + np.array(v, "<f4").tobytes() + b"\n" for word, v in WORDS.items())
    Path("v.bin").write_bytes(b"4 2\n" + entries[: len(entries) - cut])
    return "v.bin"


@pytest.mark.parametrize("write", [glove, lambda: glove("v.vec.gz", "\ufeff6 2\n"), binary])
def test_word2vec_and_glove_files_give_the_same_vectors(write):
    assert {word: v.tolist() for word, v in word_vectors(write(), [*WORDS, "at", "absent"]).items()} == WORDS


def test_damaged_vectors_are_refused():
    Path("v.txt").write_text("goal 1 2\nserve 1\n")
    for source, message in [("v.txt", "line 2: expected a word and 2 numbers"), (binary(cut=3), "not a whole")]:
        with pytest.raises(DataError, match=message):
            word_vectors(source, list(WORDS))


def test_a_models_folder_gives_each_word_its_mean_token_vector_whatever_the_padding():
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "goal", "##keeper"]
    BertTokenizer(vocab={token: n for n, token in enumerate(tokens)}).save_pretrained("tiny")
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}
    (model := BertModel(BertConfig(vocab_size=7, **sizes)).eval()).save_pretrained("tiny")
    found = word_vectors("tiny", ["goalkeeper", "goal"])
    for word, ids in {"goal": [2, 5, 3], "goalkeeper": [2, 5, 6, 3]}.items():
        mean = model(torch.tensor([ids])).last_hidden_state[0].mean(dim=0).detach()
        assert_allclose(found[word], mean / mean.norm(), atol=1e-5)


def text_files():
    for n, (label, text) in enumerate(TEXTS):
        Path("news", label).mkdir(parents=True, exist_ok=True)
        Path("news", label, f"{n}.txt").write_text(text)
    return "news"


@pytest.mark.parametrize("form", ["table", "lines", "files"])
def test_a_text_is_the_set_of_its_words_with_their_counts(form):
    write_rows("table", [["Label", "Text"], *([label, f'"{text}"'] for label, text in TEXTS)])
    Path("lines").write_text("".join(f'"{label}"\t{text}\n' for label, text in TEXTS))
    dataset = load("texts", text_files() if form == "files" else form, vectors=glove())
    assert not any("file" in warning for warning in dataset.warnings)
    ball, net = (dataset.task.graphs.take([dataset.task.y.tolist().index(label)]) for label in (0, 1))
    assert (ball.x.tolist(), ball.extras["node.count"].tolist()) == ([WORDS["goal"], WORDS["keeper"]], [2, 1])
    assert (net.x.tolist(), len(dataset.ids)) == ([WORDS["café"], WORDS["serve"]], 20)
    assert (dataset.warnings, dataset.inputs["x"]) == (
        ["1 of 5 words have no vector, and are left out"],
        "word vectors of v.txt",
    )


def test_an_empty_or_undecodable_text_is_named_or_skipped():
    Path(text_files(), "net/blank.txt").write_text("It is the xyzzy.")
    with pytest.raises(DataError, match=r"blank.txt in .*'It is the xyzzy.' is an empty set"):
        load("texts", "news", vectors=glove())
    assert (
        "1 empty text left out for all models: net/blank.txt"
        in load("texts", "news", vectors=glove(), empty="skip").warnings
    )
    Path("news/net/blank.txt").write_bytes(b"serve \xa35")
    with pytest.raises(DataError, match=r"blank.txt in .* is not UTF-8"):
        load("texts", "news", vectors=glove())
    assert len(load("texts", "news", vectors=glove(), undecodable="skip").ids) == 21


def test_the_table_says_when_its_vectors_are_not_the_papers():
    overrides = {"dataset": "bbcsport", "dataset.path": text_files(), "dataset.verify": False}
    for vectors, said in {"v.txt": True, "GoogleNews-vectors-negative300.txt": False}.items():
        table = tenfold.table(run("wmd", overrides | {"dataset.vectors": glove(vectors)}), published=True)
        assert ("not the paper's" in table, "4.6 ± 0.7 [1], not comparable" in table) == (said, True)
    with pytest.raises(DataError, match="is not the published bbcsport"):
        run("wmd", overrides | {"dataset.vectors": "v.txt", "dataset.verify": True})


def test_a_row_number_is_neither_the_set_nor_a_feature():
    header, *rows = cloud_rows()
    write_rows("sets.csv", [["id", *header], *([n, row[0][1:], *row[1:]] for n, row in enumerate(rows))])
    assert_allclose(load("sets", "sets.csv").task.graphs.x, np.concatenate(CLOUDS), atol=1e-6)


@pytest.mark.parametrize(
    "layout",
    ["{split}/{label}/{n}", "all/news-{split}/{label}/{n}", "{label}/{deeper}{n}"],
)
@pytest.mark.parametrize("start", ["0,1,2\n", "{size}\n", "//X,Y,Z\n"])
def test_folders_and_first_lines_as_tools_write_them(layout, start):
    for n, cloud in enumerate(CLOUDS):
        name = layout.format(
            split=["training", "val", "test"][n % 3], label=["car", "train"][n // 10], n=n, deeper="2024/" * (n % 2)
        )
        (path := Path("shapes", f"{name}.pts")).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(start.format(size=len(cloud)) + "".join(",".join(map(str, row)) + "\n" for row in cloud))
    path.with_suffix(".ply").touch()
    Path("shapes/docs").mkdir()
    Path("shapes/docs/README.txt").write_text("Shapes.")
    dataset = load("sets", "shapes")
    order = [int(Path(name).stem) for name in dataset.ids]
    assert_allclose(dataset.task.graphs.x, np.concatenate([CLOUDS[n] for n in order]), atol=1e-6)
    assert (dataset.task.targets.classes, dataset.task.y.tolist()) == ((("car", "train"),), [n // 10 for n in order])
    assert len(order) == 20 and dataset.warnings[0].startswith("1 file left out")


def test_files_whose_columns_differ_are_refused():
    Path(cloud_files(".csv"), "b/test/odd.csv").write_text(",z,y,x\n0,1,2,3\n")
    with pytest.raises(DataError, match="has the columns z,y,x, but others have x,y,z"):
        load("sets", "shapes")


def test_an_id_that_repeats_may_be_the_target():
    write_rows(
        "t.csv", [["review", "text", "label_id", "lang"], *([n, "goal", n % 2, "ef"[n // 10]] for n in range(20))]
    )
    with pytest.raises(ConfigError, match=r"Which column is to be predicted.* 'label_id' and 'lang'"):
        load("texts", "t.csv", vectors=glove())
