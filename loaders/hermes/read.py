"""Reads each layer of each Hermes home."""

import re
from dataclasses import replace

from memlens.prompting import UNCHECKED
from memlens.reading.collector import Collector
from memlens.records import Claim

from ..guests import tell_guests
from ..project_paths import HOME, ProjectTree
from ..sending import keep_settings, mark_cut, report_full, send_as_written
from .holographic import read_facts
from .homes import Home, describe
from .layout import HERMES, HOLOGRAPHIC, PERSONA, SKILL_INDEX, SKILLS
from .opening import persona_block
from .pending import read_pending
from .prompt_memory import read_prompt_memory
from .releases import LATEST, Rules, rules_shown_by
from .replay import has_patched
from .sessions import read_sessions
from .settings import Settings, read_settings
from .skills import read_skills
from .strays import read_stray_files
from .transcript import read_transcript

_STOCK_PERSONA = "You are Hermes Agent"
_HOME = (
    rf"(?:{HOME}/\.hermes|(?i:(?:%LOCALAPPDATA%|\$env:LOCALAPPDATA|{HOME}/AppData/Local)/hermes))"
)
_PRUNED = (
    "Where older memories came from: Hermes deletes ended chats, by default after 90 days, and "
    "messages are gone. Set sessions.auto_prune to false in config.yaml to keep them"
)
_SKIPPED = (
    (r"(state-snapshots|backups)/", "An older copy of this home. Import it on its own."),
    (r"_external/", "A provider's settings, which can hold credentials, so it was not opened."),
    (r"sessions/", "A side copy of a session, or a record of a request."),
    (r"memories/.*\.bak\.\d+$", "Hermes saved this when it refused to rewrite an edited file."),
    (r"skills/\.usage\.json$", "Counts of skill use, which hold no memory."),
    (r".*\.lock$", "A lock file."),
)


def read_homes(out: Collector, roots: list[str]) -> None:
    for home in _join_loose_sessions(out, describe(out.export, roots)):
        out.homes[home.root] = home.owner
        settings = read_settings(out, home)
        keep_settings(out, HERMES.name, home.owner, provider=settings.provider)
        archive = read_sessions(out, home)
        transcript = read_transcript(out, home, archive)
        rules = rules_shown_by(archive.schema, settings.version, has_patched(transcript))
        _keep_rules(out, home, rules)
        if archive.is_pruned:
            keep_settings(out, HERMES.name, home.owner, **{UNCHECKED: _PRUNED})
        earlier_writes, earlier_claims = len(out.records.writes), len(out.records.claims)
        read_prompt_memory(out, home, settings, transcript, rules)
        read_facts(out, home, settings, transcript, out.records.writes[earlier_writes:])
        tell_guests(out, transcript.sent)
        read_skills(out, home, settings, transcript)
        _read_persona(out, home, settings)
        read_pending(out, home, out.records.writes[earlier_writes:])
        read_stray_files(out, home)
        _note_missing_paths(out, home, out.records.claims[earlier_claims:])
        for path in out.export.under(home.root):
            for pattern, reason in _SKIPPED:
                if re.match(pattern, path[len(home.root) :]):
                    out.skip(path, reason, HERMES.name)


def _keep_rules(out: Collector, home: Home, rules: Rules) -> None:
    doubt = rules.doubt or None
    keep_settings(out, HERMES.name, home.owner, release=rules.name, release_doubt=doubt)
    if doubt:
        gap = f"Which release of Hermes this is: {doubt}, so {rules.name} is assumed"
        keep_settings(out, HERMES.name, home.owner, **{UNCHECKED: gap})
    if rules.release >= LATEST and home.fact_databases:
        keep_settings(out, HOLOGRAPHIC.name, home.owner, plugin="yes")


def _join_loose_sessions(out: Collector, homes: list[Home]) -> list[Home]:
    """Give a sessions export that lies beside one unpacked home to that home."""
    if len(homes) != 2:
        return homes
    outer, inner = homes
    names = ("memories/MEMORY.md", "memories/USER.md", "MEMORY.md", "USER.md", "state.db")
    if not outer.session_exports or out.export.find(*(outer.root + name for name in names)):
        return homes
    return [replace(inner, session_exports=[*inner.session_exports, *outer.session_exports])]


def _note_missing_paths(out: Collector, home: Home, claims: list[Claim]) -> None:
    profile = "" if home.owner == "default" else f"profiles/{re.escape(home.owner)}/"
    # Hermes works in any folder, so only an absolute path is known to lead into its home.
    tree = ProjectTree(out, home.root, rf"{_HOME}/{profile}(?!profiles/)", relative="no")
    tree.note_missing(c for c in claims if c.view.name not in (SKILLS.name, SKILL_INDEX.name))


def _read_persona(out: Collector, home: Home, settings: Settings) -> None:
    if not (path := out.export.find(f"{home.root}SOUL.md")):
        return
    view = out.use(PERSONA, home.owner, budget=settings.budgets.get(PERSONA.name, PERSONA.budget))
    with out.reading(path, view) as file:
        claims = []
        for block in out.markdown(file).blocks:
            if block.text.startswith(_STOCK_PERSONA):
                out.set_aside(view, path, block, "template")
            else:
                claims += out.block(view, path, block)
        sent = persona_block(send_as_written(out, file, view))
        mark_cut(sent, claims)
        report_full(out, path, sent.fills, claims)
