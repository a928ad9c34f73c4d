"""Results as files for other programs and other people: JUnit XML, and one page of HTML."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from xml.etree import ElementTree

from . import wording
from .document import to_json_text
from .regrading import how_to_grade
from .result import Result
from .stages import next_steps, stages

# XML cannot hold these even escaped, and the last two ranges would reorder a page's text.
_UNWRITABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]"
)


def to_junit(results: Sequence[Result]) -> str:
    """A test case for each scenario. An inconclusive one is skipped, never passed."""
    statuses = [result.status for result in results]
    counts = {"tests": len(results), "failures": statuses.count(1), "skipped": statuses.count(3)}
    totals = {name: str(number) for name, number in counts.items()} | {"errors": "0"}
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name="memlens eval")
    ids = Counter(result.check.scenario.id for result in results)
    for result in results:
        export = result.export or result.answerer
        scenario = result.check.scenario
        name = scenario.id if ids[scenario.id] == 1 else f"{scenario.id} ({scenario.apply})"
        case = ElementTree.SubElement(suite, "testcase", name=name, classname=f"memlens.{export}")
        reasons = "\n".join(result.reasons)
        if result.status == 1:
            message = f"Stopped at {result.stopped_at}. {result.reasons[0]}"
            failure = ElementTree.SubElement(case, "failure", message=message)
            failure.set("type", result.stopped_at or "")
            failure.text = "\n".join(
                [reasons, *(f"{m.place}: {m.text}" for m in result.check.stale)]
            )
        elif result.status == 3:
            ElementTree.SubElement(case, "skipped", message=f"Inconclusive. {reasons}")
        ElementTree.SubElement(case, "system-out").text = _transcript(result)
    ElementTree.indent(root)
    return _writable(ElementTree.tostring(root, "unicode", xml_declaration=True)) + "\n"


def to_html(results: Sequence[Result]) -> str:
    """One file that runs no script and fetches nothing."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html.jinja")
    helpers = {"stages": stages, "next_steps": next_steps, "how_to_grade": how_to_grade}
    return _writable(page.render(results=results, words=wording, **helpers))


FORMATS: dict[str, Callable[[Sequence[Result]], str]] = {
    "json": to_json_text,
    "junit": to_junit,
    "html": to_html,
}


def _transcript(result: Result) -> str:
    lines = [wording.headline(result), f"{wording.who_answered(result)}."]
    for outcome in result.probes:
        lines.append(f"{outcome.probe.ask} ({wording.standing(outcome).lower()})")
        lines += [f"  {a.arm} [{a.label}] {a.text or a.error}" for a in outcome.answers]
    return "\n".join(lines)


def _writable(text: str) -> str:
    return _UNWRITABLE.sub("\ufffd", text)
