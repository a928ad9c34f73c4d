"""Reads each Codex home: its settings, instructions, sessions and memory folders."""

from memlens.reading.collector import Collector
from memlens.reading.export import folder_of, name_of
from memlens.records import Claim, File, Reach

from ..sending import keep_settings, mark_cut, report_full, send_as_written
from .homes import Home, assumed, recognised
from .layers import Layers
from .layout import CODEX, INSTRUCTIONS, SESSIONS, SUMMARY
from .opening import block_of
from .sessions import Session, SessionReader
from .settings import Switches, read_switches
from .traces import follow_sessions

_NOT_ENABLED = (
    "config.toml does not switch features.memories on, and Codex's default is off. "
    "A session gets this only if a flag or a profile switches it on."
)


def read_places(out: Collector, _places: list[str]) -> None:
    for home in recognised(out.export) or assumed(out.export):
        switches = read_switches(out, home)
        keep_settings(
            out,
            CODEX.name,
            home.owner,
            assumed="yes" if switches.is_assumed and home.folders else None,
            paused=None if switches.generated else "yes",
        )
        _read_instructions(out, home)
        sessions = _read_sessions(out, home)
        for folder in home.folders:
            _read_folder(out, home, folder, switches, sessions)
        # Left unclaimed, they would be opened, and their newer SQL taken for damage.
        for path in out.export.paths:
            if path.endswith(".sqlite") and folder_of(path) == home.root:
                out.skip(path, "One of Codex's databases, which is not read.", CODEX.name)


def _read_instructions(out: Collector, home: Home) -> None:
    is_replaced = False
    for name in ("AGENTS.override.md", "AGENTS.md") if home.root is not None else ():
        if not (path := out.export.find(f"{home.root}{name}")) or path in out.files:
            continue
        view = out.use(INSTRUCTIONS, home.owner)
        with out.reading(path, view) as file:
            first = len(out.records.claims)
            for block in out.markdown(file).blocks:
                out.block(view, path, block)
            if is_replaced:
                why = "AGENTS.override.md is sent in its place."
                _lower([file], out.records.claims[first:], "stored", why)
            elif (file.text or "").strip():
                send_as_written(out, file, view)
                is_replaced = True


def _read_sessions(out: Collector, home: Home) -> list[Session]:
    sessions = []
    seen: set[tuple[str, int]] = set()
    # Their names begin with their times, and an original must come before its forks.
    for path in sorted(home.sessions, key=name_of):
        with out.reading(path, out.use(SESSIONS, home.owner)):
            sessions.append(SessionReader(out, path, home.owner, seen).read())
    return sessions


def _read_folder(
    out: Collector, home: Home, folder: str, switches: Switches, sessions: list[Session]
) -> None:
    first_file, first_claim = len(out.files), len(out.records.claims)
    layers = Layers(out, folder, home.owner)
    layers.read()
    files, claims = list(out.files.values())[first_file:], out.records.claims[first_claim:]
    summary = next((file for file in files if file.path == layers.summary and file.text), None)
    in_summary, opening = [claim for claim in claims if claim.path == layers.summary], ""
    if why := switches.why_unused(home, folder):
        _lower(files, claims, "stored", why)
        out.warn(layers.summary or folder or ".", None, f"This memory is not in use. {why}")
    elif summary and switches.enabled is None:
        _lower([summary], in_summary, "unknown", _NOT_ENABLED)
        out.warn(summary.path, None, _NOT_ENABLED)
    elif summary:
        block = block_of(send_as_written(out, summary, out.use(SUMMARY, home.owner)))
        mark_cut(block, in_summary)
        report_full(out, summary.path, block.fills, in_summary)
        opening = block.text
    follow_sessions(out, folder, claims, sessions, opening)


def _lower(files: list[File], claims: list[Claim], reach: Reach, why: str) -> None:
    for file in files:
        file.reach = reach
    for claim in claims:
        claim.reach, claim.note = reach, why
