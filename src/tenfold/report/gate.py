"""The gate's judgement of each cell, as Markdown or JUnit XML."""

import re
from dataclasses import dataclass
from xml.etree import ElementTree

from tenfold.core.metrics import METRICS
from tenfold.record.baseline import Expected
from tenfold.record.cell import Cell
from tenfold.report.formats.markdown import escape, grid


@dataclass(frozen=True)
class Finding:
    expected: Expected
    tolerance: float
    now: Cell | str  # or why the cell could not be run

    @property
    def mean(self) -> float | None:
        return None if isinstance(self.now, str) else self.now.mean

    def show(self, value: float, sign: str = "") -> str:
        return METRICS[self.expected.metric].show(value, self.expected.mean, sign)

    @property
    def failure(self) -> str:
        """Empty if the cell passes."""
        if isinstance(self.now, str):
            return f"is missing: {self.now}"
        if self.now.mean is None:
            return f"is missing: it is {self.now.status} ({'; '.join(self.now.notes)})."
        if self.now.metric != self.expected.metric:
            return f"is missing: it was recorded in {self.expected.metric}, and is now scored in {self.now.metric}."
        drop = round(METRICS[self.now.metric].sign * (self.expected.mean - self.now.mean), 9)
        if drop > self.tolerance:
            verb = "dropped" if self.now.mean < self.expected.mean else "worsened"
            return f"{verb} by {self.show(drop)}, from {self.show(self.expected.mean)} to {self.show(self.now.mean)}."
        return ""

    @property
    def remarks(self) -> list[str]:
        if isinstance(self.now, str):
            return []
        parts = [part for part in ("data", "folds") if getattr(self.expected, part) != self.now.fingerprints[part]]
        remarks = [f"the {' and '.join(parts)} changed since it was recorded; it is judged all the same."] * bool(parts)
        if self.mean is not None and not self.failure and abs(self.mean - self.expected.mean) > self.tolerance:
            remarks.append("it improved by more than the tolerance; --update would hold it there.")
        return remarks


@dataclass(frozen=True)
class Gate:
    findings: list[Finding]

    @property
    def passed(self) -> bool:
        return not any(finding.failure for finding in self.findings)

    def markdown(self) -> str:
        lines, notes = [["Cell", "Recorded", "Now", "Change", "Catches a drop over", "Result"]], []
        for each in self.findings:
            name, recorded = each.expected.name, each.expected.mean
            now = ["", ""] if each.mean is None else [each.show(each.mean), each.show(each.mean - recorded, "+")]
            result = "**FAIL**" if each.failure else "pass"
            lines.append([escape(name), each.show(recorded), *now, each.show(each.tolerance), result])
            notes += [f"{name} {each.failure}"] * bool(each.failure) + [f"{name}: {text}" for text in each.remarks]
        failed = sum(bool(each.failure) for each in self.findings)
        outcome = f"The gate failed: {failed} of {len(self.findings)} cells." if failed else "The gate passed."
        return "\n\n".join(filter(None, [grid(lines), "\n".join(f"- {escape(note)}" for note in notes), outcome]))

    def junit(self) -> str:
        failures = sum(bool(each.failure) for each in self.findings)
        root = ElementTree.Element("testsuites")
        counts = {"tests": str(len(self.findings)), "failures": str(failures), "errors": "0"}
        suite = ElementTree.SubElement(root, "testsuite", counts, name="tenfold check")
        for each in self.findings:
            seconds = 0 if isinstance(each.now, str) else each.now.seconds
            case = ElementTree.SubElement(
                suite, "testcase", classname="tenfold", name=each.expected.name, time=str(seconds)
            )
            if each.failure:
                ElementTree.SubElement(case, "failure", message=f"{each.expected.name} {each.failure}")
            summary = f"recorded {each.expected.mean}, now {each.mean}, tolerance {each.tolerance:.3g}"
            ElementTree.SubElement(case, "system-out").text = "\n".join([summary, *each.remarks])
        ElementTree.indent(root)
        text = ElementTree.tostring(root, encoding="unicode")
        return '<?xml version="1.0" encoding="utf-8"?>\n' + re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", " ", text)
