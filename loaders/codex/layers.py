"""Reads one memory folder, and links each of its layers to the one that it was made from."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from memlens.language.dates import to_utc
from memlens.reading.blocks import Block, parse
from memlens.reading.collector import Collector
from memlens.reading.export import name_of
from memlens.reading.pieces import logical_blocks
from memlens.records import Claim, File, View

from .layout import HANDBOOK, NOTES, NOTES_FOLDER, RAW, ROLLOUTS, SKILLS, SUMMARY

_FIELD = re.compile(
    r"(thread_id|updated_at|rollout_path|rollout_summary_file|cwd|git_branch|scope|applies_to|desc"
    r"|description|task|task_group|task_outcome|keywords|Outcome): *(.*)",
    re.DOTALL,
)
_TAG = re.compile(r" ?\[(Task \d[\w ,-]{0,40}|ad-hoc note)\]")
_LEAD = re.compile(r"^(?:learnings|Rollout context): ")
_TASK = re.compile(r"Task (\d+)")
_ROLLOUT = re.compile(r"rollout_summaries/[\w.-]+\.md")
_THREAD = re.compile(r"thread_id=([\w-]+)")
_RAW_THREAD = re.compile(r"^(?=## Thread `)", re.MULTILINE)
_NOTE_DAY = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)")
_POINTER_HEADINGS = ("rollout_summary_files", "keywords")
_INDEX = "What's in Memory"


class Layers:
    def __init__(self, out: Collector, folder: str, owner: str | None) -> None:
        self._out, self._folder, self._owner = out, folder, owner
        self._rollouts = self._files(ROLLOUTS.kept_in)
        self._notes = self._files(NOTES_FOLDER)
        self._handbook = out.export.find(folder + HANDBOOK.kept_in)
        self.summary = out.export.find(folder + SUMMARY.kept_in)

    def read(self) -> None:
        out = self._out
        for view, paths, read_file in (
            (SUMMARY, [self.summary], self._read_summary),
            (HANDBOOK, [self._handbook], self._read_handbook),
            (SKILLS, self._files("skills/"), self._read_skill),
            (NOTES, self._notes, self._read_note),
            (ROLLOUTS, self._rollouts, self._read_rollout),
            (RAW, [out.export.find(self._folder + RAW.kept_in)], self._read_raw),
        ):
            for path in (path for path in paths if path and path not in out.files):
                with out.reading(path, view) as file:
                    read_file(out.use(view, self._owner), file)

    def _files(self, inner: str) -> list[str]:
        paths = self._out.export.under(self._folder + inner)
        return [path for path in paths if path.lower().endswith(".md")]

    def _read_summary(self, view: View, file: File) -> None:
        for block in logical_blocks(self._out.markdown(file).blocks):
            is_topic = _INDEX in block.headings and block.children and not block.parent
            if is_topic or (block.line == 1 and re.fullmatch(r"v\d+", block.text)):
                self._out.set_aside(view, file.path, block, "label")
                continue
            # The second version of the format has no handbook, and points to rollouts itself.
            named = self._named_rollouts(block.parent.raw if block.parent else block.raw)
            for claim in self._claims(view, file, block):
                self._cite_files(claim, named or ([self._handbook] if self._handbook else []))

    def _read_handbook(self, view: View, file: File) -> None:
        groups: dict[tuple[str, ...], list[Block]] = defaultdict(list)
        for block in logical_blocks(self._out.markdown(file).blocks):
            groups[block.headings[-1:]].append(block)
        for blocks in groups.values():
            pointers: dict[str, str] = defaultdict(str)
            for block in blocks:
                if block.heading in _POINTER_HEADINGS:
                    self._out.set_aside(view, file.path, block, "label")
                    for task in _TASK.findall(" ".join(block.headings[1:2])):
                        pointers[task] += f"{block.raw}\n"
            for block in (block for block in blocks if block.heading not in _POINTER_HEADINGS):
                tasks = re.findall(r"\d+", " ".join(_TAG.findall(block.text)))
                cited = "".join(pointers[task] for task in tasks)
                for claim in self._claims(view, file, block):
                    self._cite_files(claim, self._named_rollouts(cited))
                    for thread in dict.fromkeys(_THREAD.findall(cited)):
                        self._out.cite(claim, "session", thread)

    def _read_skill(self, view: View, file: File) -> None:
        for block in self._out.markdown(file).blocks:
            self._out.block(view, file.path, block)

    def _read_note(self, view: View, file: File) -> None:
        # A model names the file, so its date is only claimed.
        day = _NOTE_DAY.match(name_of(file.path))
        time = to_utc("-".join(day.groups())) if day else None
        basis = "claimed" if time else None
        for block in self._out.markdown(file).blocks:
            self._out.block(
                view, file.path, block, mark="correction", written_at=time, time_basis=basis
            )

    def _read_rollout(self, view: View, file: File) -> None:
        blocks = list(logical_blocks(self._out.markdown(file).blocks))
        self._read_record(view, file, blocks, _header(file.text or ""))

    def _read_raw(self, view: View, file: File) -> None:
        line = 1
        for text in _RAW_THREAD.split(self._out.text(file).text):
            if thread := re.match(r"## Thread `([^`\n]+)`\n", text):
                # Each thread has front matter, which Markdown would take for a heading here.
                blocks = parse(re.sub(r"(?m)^---$", "", text), line).blocks
                header = _header(text[thread.end() :]) | {"thread_id": thread[1]}
                self._read_record(view, file, list(logical_blocks(blocks)), header)
            line += text.count("\n")

    def _read_record(
        self, view: View, file: File, blocks: list[Block], header: dict[str, str]
    ) -> None:
        """One session's record, which tells what was so at the time."""
        time = to_utc(header["updated_at"]) if "updated_at" in header else None
        for block in blocks:
            for claim in self._claims(view, file, block):
                claim.written_at, claim.mark = time, claim.mark or "event"
                claim.time_basis = "day" if time else None
                if thread := header.get("thread_id"):
                    self._out.cite(claim, "session", thread)

    def _claims(self, view: View, file: File, block: Block) -> Iterator[Claim]:
        """A block's statements, without Codex's tags. Its bookkeeping fields are passages."""
        if block.is_prose and _FIELD.match(block.text):
            self._out.set_aside(view, file.path, block, "label")
            return
        text = _LEAD.sub("", _TAG.sub("", block.text)) if block.is_prose else block.text
        for claim in self._out.block(view, file.path, replace(block, text=text)):
            if "ad-hoc note" in _TAG.findall(block.text):
                self._cite_files(claim, self._notes)
            yield claim

    def _named_rollouts(self, text: str) -> list[str]:
        # A copy that leaves them all out says nothing about any one being gone.
        names = dict.fromkeys(_ROLLOUT.findall(text) if self._rollouts else ())
        return [self._out.export.find(self._folder + name) or self._folder + name for name in names]

    def _cite_files(self, claim: Claim, paths: list[str]) -> None:
        for path in paths:
            self._out.cite(claim, "file", path)


def _header(text: str) -> dict[str, str]:
    """The fields that Codex itself writes above a model's text."""
    lines = text.partition("\n\n")[0].split("\n")
    return {match[1]: match[2].strip() for line in lines if (match := _FIELD.match(line))}
