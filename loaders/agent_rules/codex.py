"""AGENTS.md: which of them Codex reads, and how much of it."""

import tomllib
from collections.abc import Iterator

from memlens.errors import DamagedFileError
from memlens.reading.collector import Collector

from .layout import CODEX_BYTES, SHARED, SHARED_FOLDERS, Use
from .places import Project, Rule

_OVERRIDE = "AGENTS.override.md"


def shared_uses(project: Project) -> Iterator[Use]:
    """As agents read them that know of no override."""
    return (_use(rule) for rule in project.rules if rule.name == "AGENTS.md")


def codex_uses(project: Project) -> Iterator[Use]:
    overrides = {rule.folder: rule for rule in project.rules if rule.name == _OVERRIDE}
    usual = {rule.folder: rule for rule in project.rules if rule.name == "AGENTS.md"}
    return map(_use, (usual | overrides).values())


def budget_of(out: Collector, project: Project) -> int:
    """In bytes. The settings can hold keys, so nothing else of them is kept."""
    if not (path := out.export.find(f"{project.root}.codex/config.toml")):
        return CODEX_BYTES
    try:
        budget = tomllib.loads(out.export.decoded(path).text).get("project_doc_max_bytes")
    except (DamagedFileError, tomllib.TOMLDecodeError):
        out.warn(path, None, "It cannot be read as TOML, so Codex's usual budget is assumed.")
        return CODEX_BYTES
    return budget if type(budget) is int and budget >= 0 else CODEX_BYTES


def _use(rule: Rule) -> Use:
    if rule.folder:
        return Use(rule.path, SHARED_FOLDERS, f"Loads for work in {rule.folder}.")
    return Use(rule.path, SHARED)
