"""The tables of docs/reproduction.md: each paper's figures, with the shipped cells beside them."""

from pathlib import Path

from tenfold.record.cell import Cell
from tenfold.record.reference import shipped_cells
from tenfold.report.formats.markdown import escape
from tenfold.report.published import agrees, all_published, published_rows

PAGE = Path(__file__).parents[1] / "docs" / "reproduction.md"
MARK = "<!-- `make reference` writes all below this line. -->"
TITLES = {
    "errica": "A fair comparison of graph neural networks",
    "rwnn": "Random walk graph neural networks",
    "wlhn": "Weisfeiler-Leman hyperbolic networks",
    "kernel-survey": "The kernel survey",
    "ogb": "OGB molecules",
    "link-prediction": "Link prediction, by ROC-AUC",
    "planetoid": "Node classification",
    "repset-graph": "Set models on graphs",
    "repset-text": "Set models on texts, by error",
}
Row = dict[str, str]


def entry(row: Row | None, cell: Cell | None) -> str:
    if row is None:
        return ""
    theirs = row["status"] or row["mean"] + f" ± {row['std']}" * bool(row["std"] and row["table"] != "link-prediction")
    if cell is None:
        return f"not run / {theirs}"
    text = f"{cell.summary}{'ˢ' * (cell.budget == 'standard')} / {theirs}"
    return f"**{text}**" if agrees(cell, row) is False else text


def table(name: str, ours: dict[tuple[str, ...], Cell]) -> str:
    rows = [row for row in all_published() if row["table"] == name and row["dataset"] != "ALL"]
    rows = [
        row for row in rows if row["protocol"] != "quoted" and row["metric"] != "average_precision" * (name != "ogb")
    ]
    at = {(row["model"], row["dataset"]): row for row in rows}
    models, datasets, sources = (
        list(dict.fromkeys(row[key] for row in rows)) for key in ("model", "dataset", "source")
    )
    lines = [["", *datasets], [":--", *["--:"] * len(datasets)]]
    lines += [[escape(m), *(entry(at.get((m, d)), ours.get((name, m, d))) for d in datasets)] for m in models]
    sources = [source for source in sources if "second-hand" not in source]
    command = "dataset=cora,citeseer,pubmed model=gcn,gat" if name == "planetoid" else f"experiment={name}"
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return f"### {TITLES[name]}\n\n{'; '.join(sources)}. The whole table is `tenfold run {command}`.\n\n{grid}\n"


def page() -> str:
    cells = sorted(shipped_cells(), key=lambda cell: cell.budget == "paper")  # so that the fullest budget is shown
    ours = {(row["table"], row["model"], row["dataset"]): cell for cell in cells for row in published_rows(cell)}
    written = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return "\n".join([f"{written}{MARK}\n", *(table(name, ours) for name in TITLES)])


def write_tables() -> None:
    PAGE.write_text(page(), encoding="utf-8")
