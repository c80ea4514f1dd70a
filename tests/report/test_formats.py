import base64
import csv
import html
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import run
from made_up import around, made_up_cell
from markdown_it import MarkdownIt
from toys import toy_graphs, write_tu

import tenfold

ODD = "=a_b&<i>50%"
NAMES = [ODD, "[x](y) *z* _w_ `v` | ~~u~~ \\", "$\\frac$ #1 {a} ^ -- &amp;", "# 1", "- a", "1. b"]
EVERYTHING = {"published": True, "against": "wl", "selected": True}


def cells_named(name):
    models = [("wl", {}), ("gin", {"name": name, "notes": ["a note"]}), ("baseline", {})]
    return [made_up_cell(m, around(70 + n, n), d, **more) for d in (name, "nci1") for n, (m, more) in enumerate(models)]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_stays_text_in_markdown(name):
    rendered = (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .render(tenfold.table(cells_named(name), **EVERYTHING))
    )
    assert set(re.findall(r"<(\w+)", rendered)) == {
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "strong",
        "p",
        "ul",
        "li",
    }
    text = html.escape(name, quote=False)
    for place in (f">{text}</th>", f">{text}</td>", f"<li>{text} on {text} and"):
        assert place in rendered


@pytest.mark.parametrize("name", [ODD, "+1", "-1", "@x", 'a,"b"'])
def test_a_name_is_no_formula_in_csv(name):
    header, *lines = csv.reader(io.StringIO(tenfold.table(cells_named(name), "csv", **EVERYTHING)))
    texts = [text for line in (header, *lines) for text in line if not re.fullmatch(r"-?\d+\.\d+", text)]
    assert not [text for text in texts if text.startswith(("=", "+", "-", "@"))]
    assert [line[0].lstrip("'") for line in lines] == ["wl", name, "baseline"]
    assert [float(line[header.index("nci1 mean")]) for line in lines] == [70, 71, 72]


def test_a_name_is_escaped_in_latex():
    latex = tenfold.table(cells_named(ODD), "latex")
    assert r"Model & =a\_b\&\textless{}i\textgreater{}50\% & nci1 & Avg. rank \\" in latex
    assert r"\textbf{72.0 $\pm$" in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles():
    tables = "\n\\clearpage\n".join(tenfold.table(cells_named(name), "latex", **EVERYTHING) for name in NAMES)
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx,longtable}\begin{document}"
    Path("t.tex").write_text(f"{preamble}\n{tables}\n\\end{{document}}\n", encoding="utf-8")
    done = subprocess.run(["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t.tex"], capture_output=True)
    assert done.returncode == 0, done.stdout[-1500:]


def test_a_name_stays_text_in_the_plots():
    images = re.findall(r'base64,([^"]+)"', tenfold.table(cells_named(NAMES[2]), "html"))
    assert len(images) == 3
    for image in images:
        assert any(NAMES[2] in text for text in ElementTree.fromstring(base64.b64decode(image)).itertext())


def test_equal_points_get_names_that_stand_apart_and_tell_budgets():
    cases = [("wl", "paper"), ("gin", "paper"), ("gin", "quick")]
    page = tenfold.table([made_up_cell(model, around(70), budget=budget) for model, budget in cases], "html")
    image = ElementTree.fromstring(base64.b64decode(re.search(r'base64,([^"]+)" alt="Scores per', page)[1]))
    texts = image.findall(".//*[@id='axes_3']//{*}text")
    heights = {text.text: float(text.get("y")) for text in texts if text.text.startswith(("wl", "gin"))}
    assert heights.keys() == {"wl", "gin [paper]", "gin [quick]"}
    assert np.diff(sorted(heights.values())).min() > 9, "the height of a letter"


BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
INSPECT = """<iframe src="report.html" width="1200" onload="const page = this.contentDocument;
document.body.textContent = JSON.stringify({
  headers: [...page.querySelector('thead tr').cells].map(cell => cell.textContent),
  images: [...page.images].map(image => [image.alt, image.naturalWidth > 0]),
  sections: [...page.querySelectorAll('h3')].map(heading => heading.textContent),
  commands: page.querySelector('pre').textContent,
  foreign: page.querySelectorAll('i, script, link, [src]:not([src^=data])').length,
})"></iframe>"""


@pytest.mark.skipif(not BROWSER, reason="needs Chromium")
def test_the_report_in_a_browser(command, tmp_path):
    for number, name in enumerate((ODD, "plain")):
        path = write_tu(f"data{number}", *toy_graphs(40, number), name="X")
        run(["wl", "gin"], {"dataset": "tu", "dataset.path": path, "dataset.name": name, "budget.max_epochs": 3})
    assert command("table", "--format", "html", "-o", "report.html")[:2] == (0, "")
    Path("inspect.html").write_text(INSPECT)

    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += [
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--no-proxy-server",
    ]
    flags += ["--allow-file-access-from-files", f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    done = subprocess.run(
        [BROWSER, *flags, (tmp_path / "inspect.html").as_uri()], capture_output=True, text=True, timeout=120
    )
    page = json.loads(html.unescape(re.search(r"<body>(.*)</body>", done.stdout, re.DOTALL)[1]))

    assert page["headers"] == ["Model", ODD, "plain", "Avg. rank"]
    assert [shown for _, shown in page["images"]] == [True] * 5
    assert page["sections"] == ["Learning curves of the final runs", "Selected hyper-parameters", "To reproduce"] * 2
    assert f"'dataset.name={ODD}'" in page["commands"]
    assert page["foreign"] == 0
