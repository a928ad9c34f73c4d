"""Cursor's and Copilot's rules, whose front matter says when each applies."""

from collections.abc import Iterator

from memlens.language.sentences import shorten
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_text
from memlens.records import View

from ..claude_code.instructions import note_in
from .layout import COPILOT, COPILOT_ON_DEMAND, CURSOR, CURSOR_ON_DEMAND, Use
from .places import Project, Rule

_ALL_FILES = {"**", "**/*"}


def cursor_uses(out: Collector, project: Project) -> Iterator[Use]:
    for rule in (rule for rule in project.rules if rule.name.startswith(".cursor")):
        fields = note_in(out, rule.path).fields
        if rule.name.endswith(".md"):
            note = "Cursor is reported to pass over a rule whose name does not end in .mdc."
            yield Use(rule.path, CURSOR_ON_DEMAND, note, is_certain=False)
        elif rule.name == ".cursorrules" or str(fields.get("alwaysApply")).lower() == "true":
            yield _always(rule, CURSOR, CURSOR_ON_DEMAND)
        else:
            when = _when(_globs(fields.get("globs")), fields.get("description"))
            yield Use(rule.path, CURSOR_ON_DEMAND, when)


def copilot_uses(out: Collector, project: Project) -> Iterator[Use]:
    for rule in (rule for rule in project.rules if rule.name.startswith(".github/")):
        fields = note_in(out, rule.path).fields
        globs = _globs(fields.get("applyTo"))
        if rule.name == ".github/copilot-instructions.md" or _ALL_FILES.intersection(globs):
            yield _always(rule, COPILOT, COPILOT_ON_DEMAND)
        else:
            yield Use(rule.path, COPILOT_ON_DEMAND, _when(globs, fields.get("description")))


def _always(rule: Rule, at_root: View, deeper: View) -> Use:
    if rule.folder:
        return Use(rule.path, deeper, f"Loads for work in {rule.folder}.")
    return Use(rule.path, at_root)


def _globs(value: object) -> list[str]:
    parts = (part for text in as_list(value) or [value] for part in as_text(text).split(","))
    return list(filter(None, (part.strip(" \"'") for part in parts)))


def _when(globs: list[str], description: object) -> str:
    if globs:
        return f"Loads for a file that matches {shorten(','.join(globs))}"
    if as_text(description).strip():
        return "Loads when the agent picks it by its description."
    return "Loads only when you name it in a chat."
