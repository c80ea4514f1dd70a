"""LaTeX. It needs booktabs, and longtable for the list of selected candidates. With graphicx, it fits the page."""

import re

from tenfold.report.sheets import Entry, Report, Sheet

ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # after \\ they would be read as its arguments
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\texttt{\char34}", "`": r"\textasciigrave{}"}
    | {"±": r"$\pm$", "†": r"$\dagger$", "‡": r"$\ddagger$", "α": r"$\alpha$", "−": "$-$"}
)


def render(report: Report) -> str:
    packages = "booktabs,graphicx,longtable" if report.selected else "booktabs,graphicx"
    return "\n".join([f"% \\usepackage{{{packages}}}", *map(_sheet, report.sheets())])


def escape(text: str) -> str:
    return re.sub(r"-(?=-)", "-{}", " ".join(text.split()).translate(ESCAPES))


def _sheet(sheet: Sheet) -> str:
    header = " & ".join(map(escape, sheet.header))
    body = [r"\toprule", rf"{header} \\", r"\midrule", *(rf"{' & '.join(map(_entry, row))} \\" for row in sheet.rows)]
    caption = rf"\caption{{{escape(sheet.caption)}}}"
    if not sheet.numeric:  # a list, which may run over several pages
        columns = "l" * (len(sheet.header) - 1) + r"p{0.3\linewidth}"
        return "\n".join(
            [rf"\begin{{longtable}}{{{columns}}}", rf"{caption} \\", *body, r"\bottomrule", r"\end{longtable}"]
        )
    notes = [rf"\par\smallskip{{\footnotesize\raggedright {escape(note)}\par}}" for note in sheet.notes]
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering",
            caption,
            r"\providecommand{\resizebox}[3]{#3}%",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{l{'r' * (len(sheet.header) - 1)}}}",
            *body,
            r"\bottomrule",
            r"\end{tabular}}",
            *notes,
            r"\end{table}",
        ]
    )


def _entry(entry: Entry) -> str:
    text = rf"\textbf{{{escape(entry.text)}}}" if entry.bold else escape(entry.text)
    return text + (rf"\textsuperscript{{{escape(entry.marks)}}}" if entry.marks else "")
