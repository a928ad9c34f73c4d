"""Accounts for the files that no loader read, and explains an export of which none was."""

import codecs
import re
from collections import Counter
from contextlib import suppress
from pathlib import PurePosixPath

from memlens.errors import DamagedFileError, MemlensError, NotAnExportError
from memlens.importing.file_names import strays
from memlens.language.sentences import count, listed, shorten
from memlens.loaders import is_memory_list, loaders, skip_descriptions
from memlens.reading.collector import Collector
from memlens.reading.database import is_database, open_database
from memlens.reading.decode import LINE_END, as_mapping, decode, encoding_warning, parse_json
from memlens.reading.export import Export, folder_of, is_root, name_of
from memlens.reading.limits import MB
from memlens.reading.members import ARCHIVE_SUFFIXES, REASONS
from memlens.records import Cause, File, Records
from memlens.vendor.loader import Loader

_WORTH_A_LOOK = 8 * MB
_ERROR_FIELDS = {"error", "detail", "message", "code", "status", "success"}
_DATA_SUFFIXES = (".md", ".txt", ".json", ".jsonl", ".db", ".sqlite")
_PATH = re.compile(r"[\w./-]+")


def lies_on_top(export: Export, path: str) -> bool:
    """Whether a file is at the top and in no archive, so that the person put it there."""
    return "/" not in path and not export.members[path].packed


def skip_unread(out: Collector, loader: Loader, places: list[str]) -> None:
    vendor, passed_over = loader.layouts[0], []
    for place in places:
        for path in out.export.under(place) if is_root(place) else [place]:
            is_list = "/" not in path and is_memory_list(path)
            if not (is_root(place) and (is_list or path in out.export.loose)):
                reason, cause = _why_unread(path, f"Not part of {vendor.title}'s memory.")
                if path not in out.files and out.export.members[path].open:
                    passed_over.append(path)
                out.skip(path, reason, vendor.name, cause=cause)
    skip_descriptions(out)
    _keep_what_sessions_can_open(out, passed_over)


def _keep_what_sessions_can_open(out: Collector, paths: list[str]) -> None:
    """Keep the text of skills, and of pages that memory points to, as they can repeat it."""
    texts = (file.text or "" for file in out.files.values() if paths and file.reach != "stored")
    words = {word for text in texts if ".md" in text for word in _PATH.findall(text)}
    named = {word.strip("./") for word in words if word.rstrip(".").endswith(".md")} | {"SKILL.md"}
    for file in (out.files[path] for path in paths):
        parts = file.path.split("/")
        # A bare name, such as README.md, means only the file beside memory.
        endings = {"/".join(parts[n:]) for n in range(max(1, len(parts) - 1))}
        endings |= {parts[-1]} & {"SKILL.md"}
        if endings & named:
            with suppress(DamagedFileError):
                file.text, file.reach = out.export.decoded(file.path).text, "unknown"
                file.owner = out.owner_of(file.path)
                file.reason = "Not memory, but a session can open it, so it is searched for copies."


def report_broken_data(out: Collector) -> None:
    """Warn of empty or damaged data files, such as failed downloads, that no loader took."""
    export = out.export
    folders = {folder_of(path) for path in out.files if export.is_json(path)}
    for path in export.paths:
        if path in out.files or not path.endswith((".json", ".db", ".sqlite")):
            continue
        if not export.members[path].size:
            _report_damage(out, path, "It is empty. Save or download it again.")
        elif problem := export.json_problem(path) or _fault_of(export, path, folders):
            _report_damage(out, path, problem)


def _fault_of(export: Export, path: str, data_folders: set[str]) -> str | None:
    is_near = path in export.loose or "/" not in path or folder_of(path) in data_folders
    # A program's settings can have comments, and are no export's data.
    if not is_near or "config" in name_of(path) or export.members[path].size > _WORTH_A_LOOK:
        return None
    try:
        if export.is_json(path):
            fields = as_mapping(parse_json(export.decoded(path).text)).keys()
            if fields & {"error", "detail"} and fields <= _ERROR_FIELDS:
                return "It holds a service's error, not its data. Save it again."
        elif is_database(export, path):
            with open_database(export, path) as database:
                database.schema()
    except DamagedFileError as error:
        return f"{error} See line {error.line}." if error.line else str(error)
    return None


def _report_damage(out: Collector, path: str, problem: str) -> None:
    out.files[path] = File(path=path, outcome="damaged", reason=problem)
    out.warn(path, None, problem)


def warn_of_unread_times(out: Collector, paths: list[str], unread: list[str]) -> None:
    """Warn of times that could not be read, in the first of `paths` that shows one."""
    place, line = paths[0] if len(paths) == 1 else ".", None
    for path in paths:
        if (at := (start := out.export.peek(path)).find(unread[0])) >= 0:
            place, line = path, start.count("\n", 0, at) + 1
            break
    others = f", like {count(more, 'other')}" if (more := len(set(unread)) - 1) else ""
    problem = f"The time “{shorten(unread[0], 40)}” is ambiguous or incomplete{others}"
    out.warn(place, line, f"{problem}, so its record is undated. Write times as 2026-02-01 14:30.")


def _why_unread(path: str, otherwise: str | None = None) -> tuple[str, Cause | None]:
    if path.lower().endswith(ARCHIVE_SUFFIXES):
        return REASONS["unopened archive"], "unopened archive"
    if path.endswith(("-wal", "-shm")):
        return "A database's working file, whose rows can be read only with that database.", None
    return (otherwise, None) if otherwise else (REASONS["unknown format"], "unknown format")


def account_for_the_rest(out: Collector) -> None:
    for path, name in strays(out.export):
        out.warn(path, None, f"It is not taken for {name}, which is missing. If it is, rename it.")
    for path in sorted(out.export.not_utf8.keys() & out.files.keys()):
        out.warn(path, None, encoding_warning(out.export.not_utf8[path]))
    for path, member in out.export.members.items():
        problem = member.reason if member.damaged else out.export.json_problem(path)
        if problem and (member.damaged or path not in out.files):
            _report_damage(out, path, problem)
        elif path not in out.files:
            reason, cause = (member.reason, member.cause) if member.reason else _why_unread(path)
            out.skip(path, reason, cause=cause)
        if _was_meant_to_be_read(out, path):
            out.warn(path, None, f"Not read. {out.files[path].reason}")


def _was_meant_to_be_read(out: Collector, path: str) -> bool:
    """Whether the person would miss this skipped file, and so needs a warning."""
    file, export = out.files[path], out.export
    if file.outcome != "skipped":
        return False
    if not export.members[path].open:
        if file.cause in ("link", "not a file"):
            is_own_folder = any(name_of(path).lower() in loader.folders for loader in loaders())
            return is_own_folder or path in export.loose or path.lower().endswith(_DATA_SUFFIXES)
        return file.cause == "credentials" and path.lower().endswith(".md")
    if path.endswith("-wal") and not export.find(path.removesuffix("-wal")):
        return True
    is_archive = file.cause == "unopened archive" and lies_on_top(export, path)
    disguised = path.lower().endswith(".txt") and export.is_json(path)
    return is_archive or (
        not file.layout
        and (disguised or path in export.loose)
        and not path.endswith(("-wal", "-shm"))
    )


def note_how_saved(out: Collector) -> None:
    """Record each text file's encoding and line ends, so that a download can have the same."""
    for file in (file for file in out.files.values() if file.text):
        with suppress(DamagedFileError), out.export.stream(file.path) as stream:
            data = stream.read()
            file.encoding = decode(data).encoding
            file.byte_order_mark = data.startswith(codecs.BOM_UTF8)
            ends = LINE_END.findall(data.decode(file.encoding, "replace"))
            file.line_ends = ",".join(ends if len(set(ends)) > 1 else ends[:1]) or None


def not_an_export(records: Records) -> MemlensError:
    explained = {file.path for file in records.files if file.layout not in (None, "plain")}
    if reasons := [str(warning) for warning in records.warnings if warning.path in explained]:
        return NotAnExportError(" ".join(["Nothing could be read.", *reasons[:3]]))
    warnings = records.warnings[:3]
    rest = [file.path for file in records.files if all(w.path != file.path for w in warnings)]
    others = (
        []
        if warnings and not rest
        else [f"{'Also found' if warnings else 'Found'} {describe(rest)}."]
    )
    return NotAnExportError(
        " ".join(
            [
                "No memories or conversations could be read.",
                *map(str, warnings),
                *others,
                "Expected an assistant's export, notes as text, or a list in CSV or JSON.",
            ]
        )
    )


def describe(paths: list[str]) -> str:
    if len(paths) <= 4:
        return listed(paths) if paths else "no files"
    endings = Counter(PurePosixPath(path).suffix.lower() or "with no ending" for path in paths)
    kinds = ", ".join(f"{count} {ending}" for ending, count in endings.most_common(4))
    return f"{len(paths):,} files ({kinds}), such as {paths[0]}"
