"""Skills: the procedures that Hermes writes for itself."""

import re
from collections import defaultdict

from memlens.errors import DamagedFileError
from memlens.reading.blocks import Document
from memlens.reading.collector import Collector
from memlens.reading.decode import as_mapping, as_text, parse_json
from memlens.reading.export import folder_of, name_of
from memlens.records import Claim, File, Write

from .homes import Home
from .layout import SETTINGS, SKILL_INDEX, SKILLS
from .settings import Settings
from .transcript import Call, Transcript


def read_skills(out: Collector, home: Home, settings: Settings, transcript: Transcript) -> None:
    root = f"{home.root}skills/"
    edits: dict[str, list[Call]] = defaultdict(list)
    for call in transcript.calls:
        result = call.result or {}
        if call.tool == "skill_manage" and result.get("success") and not result.get("staged"):
            edits[as_text(call.arguments.get("name"))].append(call)
    stock = _stock_names(out, root) - edits.keys()
    paths = out.export.under(root)
    if (loose := out.export.find(f"{home.root}SKILL.md")) and loose in out.export.loose:
        paths.append(loose)
    for path in (path for path in paths if name_of(path).lower() == "skill.md"):
        folder = folder_of(path)
        files = out.export.under(folder) if path != loose else [path]
        names = {name_of(folder), *re.findall(r"^name: *(\S+)", out.export.peek(path, 500), re.M)}
        if not stock.isdisjoint(names):
            for file in files:
                out.skip(file, "Part of a stock or installed skill, not a memory.", SKILLS.layout)
            continue
        unused = "/." in folder[len(root) - 1 :] or not settings.disabled_skills.isdisjoint(names)
        calls = [call for name in sorted(names) for call in edits.get(name, [])]
        for file in files:
            if file == path or (file.endswith(".md") and name_of(file).lower() != "skill.md"):
                _read_file(out, home, file, unused, calls)


def _stock_names(out: Collector, root: str) -> set[str]:
    names: set[str] = set()
    if path := out.export.find(f"{root}.bundled_manifest"):
        with out.reading(path, SETTINGS):
            names |= {line.partition(":")[0] for line in out.export.decoded(path).text.split()}
    if path := out.export.find(f"{root}.hub/lock.json"):
        with out.reading(path, SETTINGS):
            lock = parse_json(out.export.decoded(path).text)
            if not isinstance(lock, dict):
                raise DamagedFileError("Expected a list of installed skills.")
            names |= set(as_mapping(lock.get("installed")))
    return names


def _read_file(out: Collector, home: Home, path: str, unused: bool, calls: list[Call]) -> None:
    if path in out.files:
        return
    view = out.use(SKILLS, home.owner)
    with out.reading(path, view) as file:
        document = out.markdown(file)
        claims = _description(out, home, file, document)
        claims += [claim for block in document.blocks for claim in out.block(view, path, block)]
        written = [(call, _letters(_written_text(call))) for call in calls]
        for claim in claims:
            _log_write(out, claim, written)
            if unused:
                file.reach = claim.reach = "stored"
                claim.note = "This skill is archived or switched off."


def _description(out: Collector, home: Home, file: File, document: Document) -> list[Claim]:
    description = " ".join(as_text(document.front_matter.get("description")).split())
    if not description or name_of(file.path).lower() != "skill.md":
        return []
    line = document.line_of("description")
    name = as_text(document.front_matter.get("name")) or name_of(folder_of(file.path))
    view = out.use(SKILL_INDEX, home.owner)
    return [out.claim(view, file.path, description, line=line, end_line=line, context=name)]


def _log_write(out: Collector, claim: Claim, written: list[tuple[Call, str]]) -> None:
    wanted = _letters(claim.text)
    call = next((call for call, letters in written if wanted in letters), None)
    if call:
        claim.written_at, claim.time_basis = call.message.time, "logged"
        out.records.writes.append(
            Write(
                message=call.message.id,
                time=call.message.time,
                layout=claim.layout,
                view=claim.view.name,
                action="add",
                text=claim.text,
                claim=claim.id,
            )
        )


def _written_text(call: Call) -> str:
    fields = ("content", "new_string", "file_content")
    return " ".join(as_text(call.arguments.get(field)) for field in fields)


def _letters(text: str) -> str:
    """Text without its markup and spacing, so that a parsed step matches its source."""
    return re.sub(r"[\W_]+", "", text)
