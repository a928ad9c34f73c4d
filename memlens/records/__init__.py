"""What is read from an export. Each class is a table of docs/tables.md."""

import hashlib
import json
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from memlens.records.dreams import Candidate, Dream
from memlens.records.packing import packed

Speaker = Literal["user", "assistant", "tool", "system"]
Origin = Literal["user", "evidence", "assistant", "unknown"]
Status = Literal["current", "superseded", "historical"]
Reach = Literal["standing", "cut", "retrievable", "stored", "unknown"]
TrailEnd = Literal["message", "quote", "session", "line", "file", "folder", "none"]
Basis = Literal["cited", "logged", "inferred"]
LinkKind = Literal["source", "copy", "supersedes", "conflicts"]
Severity = Literal["high", "medium", "low"]
Stage = Literal["note", "memory", "derived"]
# `claimed` is a date that a model wrote in a list. It hints at the source, but proves nothing.
TimeBasis = Literal["logged", "first-seen", "day", "claimed"]
Action = Literal["add", "replace", "remove"]
Outcome = Literal["applied", "unchanged", "rejected", "staged", "unconfirmed"]
Use = Literal["sent", "cited", "read"]
CitationKind = Literal["file", "message", "claim", "session", "supersedes"]
Known = Literal["ran", "source", "docs", "seen", "reported", "unknown"]
# What makes memlens treat a claim apart from the rest. See `Claim.mark`.
Mark = Literal[
    "event", "retired", "demoted", "secret", "debris", "bare line", "unsaved", "correction"
]
# Why a file was skipped, for the reasons that code acts on. See `File.cause`.
Cause = Literal["unknown format", "link", "not a file", "credentials", "unopened archive"]
Role = Literal[
    "conversations", "notes", "profile", "memory", "summary", "instructions", "dreams", "other"
]

# Unknown reach counts: a memory that may load cannot be called harmless.
MAY_REACH: tuple[Reach, ...] = ("standing", "retrievable", "unknown")
REACHES: tuple[Reach, ...] = ("standing", "cut", "retrievable", "unknown", "stored")
SEVERITIES: tuple[Severity, ...] = ("high", "medium", "low")
# The file that holds what the person pasted, and what stands between two pastes in it.
PASTED_FILE, PASTE_BREAK = "pasted memories.txt", "\n\n* * * * *\n\n"
PASTED_TITLE = "Pasted list"
_NO_MEMORY = frozenset({"secret", "debris", "bare line", "unsaved"})


def stable_id(prefix: str, *parts: object) -> str:
    """An id that depends on content alone, so that a second import gives the same one."""
    content = "\x1f".join(map(str, parts)).encode("utf-8", "replace")
    return f"{prefix}-{hashlib.sha256(content).hexdigest()[:14]}"


@dataclass(frozen=True, slots=True, kw_only=True)
class View:
    """A part of memory, and the rule by which it reaches a session."""

    layout: str
    name: str
    title: str
    stage: Stage
    reach: Reach
    known: Known
    rule: str
    # What it is for, in terms that all vendors share, and the file or table that holds it.
    role: Role = "memory"
    kept_in: str = ""
    about_person: bool = False
    # The person or the vendor writes it directly, so a missing source is no fault.
    authored: bool = False
    # The vendor fills it with copies by design.
    mirrors: bool = False
    # Each writer keeps and searches its own entries, so two writers may both need one fact.
    per_writer: bool = field(default=False, repr=False)
    # The export keeps only some conversations, so a missing source says nothing.
    partial_history: bool = False
    # It is noted from an agent's work, so it is meant to say more than the person did.
    from_work: bool = field(default=False, repr=False)
    # The vendor's search covers it too, and so finds what a budget cuts.
    searched: bool = field(default=False, repr=False)
    # The profile or agent whose sessions get it. None if every one in the export does.
    owner: str | None = None
    # For shared or team memory, who receives it.
    audience: str | None = None
    # Where several agents work on one project, the one that it is written for. It is left out of
    # `repr`, which a snapshot's fingerprint uses.
    agent: str | None = field(default=None, repr=False)
    # What the vendor calls the person, so that "Ada keeps bees" is known to be about them.
    person: str | None = None
    position: int = 0
    budget: int | None = None
    recall_limit: int = 5
    # How its entries are laid out in a prompt; `{entries}`, `{used}`, `{budget}` and `{percent}`
    # are filled in.
    template: str = "{entries}"
    bullet: str = "- "
    separator: str = "\n"

    @property
    def key(self) -> tuple[str, str, str | None]:
        return self.layout, self.name, self.owner


@dataclass(slots=True, kw_only=True)
class File:
    path: str
    layout: str | None = None
    role: str | None = None
    reach: Reach | None = None
    chars: int | None = None
    outcome: Literal["read", "skipped", "damaged"] = "read"
    reason: str | None = None
    text: str | None = None
    # For a file that a session may be given as it is written: its view, and whose it is.
    view: str | None = None
    owner: str | None = None
    # `text` has neither, but a budget may count them.
    crlf: bool = False
    byte_order_mark: bool = False
    # As it was saved: the end of each line, with commas between, or just one if all are alike.
    line_ends: str | None = None
    encoding: str | None = None
    # What `reason` says, as a value. It is left out of `repr`, which a snapshot's fingerprint uses.
    cause: Cause | None = field(default=None, repr=False)


@packed("text")
@dataclass(slots=True, kw_only=True)
class Message:
    id: str
    native_id: str | None
    session: str
    speaker: Speaker
    time: datetime | None
    text: str
    owner: str | None = None
    path: str
    line: int | None = None
    position: int
    tool: str | None = None
    # It hands stored memory back to the model, so it is not evidence for that memory.
    from_memory: bool = False
    undone: bool = False
    # Its chat is set apart from memory, so it is never inferred to be a source.
    private: bool = False
    title: str | None = None
    # Its sender in a shared chat. A guest's words are outside evidence, so their speaker is `tool`.
    # With the speaker `user`, the export does not show whether this is the person.
    sender: str | None = None
    # It is the result of a call that failed.
    failed: bool = False

    @property
    def is_from_guest(self) -> bool:
        return self.speaker == "tool" and self.sender is not None

    @property
    def opens_turn(self) -> bool:
        return self.speaker == "user" or self.sender is not None


@dataclass(slots=True, kw_only=True, eq=False)
class Claim:
    """One memory: what the export says of it, and what analysis concluded."""

    id: str = ""
    native_id: str | None = None
    view: View
    path: str
    line: int | None = None
    text: str
    status: Status = "current"
    reach: Reach
    event_time: datetime | None = None
    written_at: datetime | None = None
    time_basis: TimeBasis | None = None
    written_after: datetime | None = None
    # When it left memory. If `ended_by`, it was only seen to be gone by then.
    ended_at: datetime | None = None
    ended_by: bool = False
    end_line: int | None = None
    # The vendor's own type for it.
    kind: str | None = None
    # `event`: a dated record, which cannot go out of date. `retired`: struck out or withdrawn.
    # `demoted`: moved out of standing memory. `secret`: a line of a log or code that holds one.
    # `debris`: a line that loads and states nothing, such as a merge marker or an empty heading.
    # `bare line`: no memory at all, but a line of a file in which a copy was found.
    # `unsaved`: no memory either, but words that should have become one. Analysis makes these.
    # `correction`: the vendor is to bring its other memory into line with it.
    mark: Mark | None = None
    context: str | None = None
    # Whom it describes, if that is not the person and its text does not say.
    about: str | None = None
    # In shared or team memory, who wrote it.
    writer: str | None = None
    # It applies in this project only, so another project may say otherwise.
    project: str | None = None
    note: str | None = None
    # What the vendor's search weighs besides the text.
    trust: float | None = None
    tags: str | None = None

    # From its `Assessment`, once it is read from a snapshot.
    origin: Origin = "unknown"
    trail_end: TrailEnd = "none"
    cluster: str = ""
    evidence: str | None = None
    basis: Basis | None = None
    recheck: str | None = None
    confirmed: bool = False

    @property
    def layout(self) -> str:
        return self.view.layout

    @property
    def owner(self) -> str | None:
        return self.view.owner

    @property
    def place(self) -> str:
        if self.line:
            return f"{self.path}, line {self.line}"
        numbered = self.native_id and self.native_id.isdecimal()
        return f"{self.path}, no. {self.native_id}" if numbered else self.path

    @property
    def may_reach(self) -> bool:
        """Whether a model can be given it, with nothing to say that it is out of date."""
        is_found = self.reach == "cut" and self.view.searched
        return (self.reach in MAY_REACH or is_found) and self.status != "historical"

    @property
    def is_in_force(self) -> bool:
        """Whether it may reach an answer, and nothing has replaced or cut it."""
        return self.reach in MAY_REACH and self.status == "current"

    @property
    def is_held(self) -> bool:
        """Whether it is in the export's files today, and not only in a log of earlier wording."""
        return self.status == "current" or self.reach != "stored" or self.line is not None

    @property
    def counts_as(self) -> Literal["memory", "instruction", "note", "debris"]:
        """Only what the assistant keeps as its memory is counted as one."""
        if self.mark in _NO_MEMORY:
            return "debris"
        if self.view.authored:
            return "instruction"
        return "note" if self.view.stage == "note" or self.view.role == "dreams" else "memory"

    @property
    def statement(self) -> str:
        """The text, with whom it describes or its heading if it means little without them."""
        is_fragment = len(self.text) < 30 and self.text.count(" ") < 2 and ":" not in self.text
        is_fragment &= not (self.text.startswith(("Is ", "Has ")) or "/" in (self.context or ""))
        lead = self.about or (self.context if is_fragment and self.text[-1] not in ".。" else None)
        return said_of(lead, self.text)


def said_of(about: str | None, sentence: str) -> str:
    return f"{about.rstrip(':')}: {sentence}" if about and sentence else sentence


@dataclass(slots=True, kw_only=True)
class Passage:
    """Text in a memory file that asserts nothing: a log, a template, code."""

    id: str = ""
    layout: str
    view: str
    path: str
    line: int | None
    end_line: int | None = None
    kind: str
    text: str
    owner: str | None = None


@dataclass(slots=True, kw_only=True)
class Write:
    """One logged attempt to change memory. `claim` is what it wrote, `old_claim` what it ended."""

    # Empty for a write in a vendor's queue, which has a `path` and an `owner` instead.
    message: str
    time: datetime | None
    layout: str
    view: str
    action: Action
    outcome: Outcome = "applied"
    text: str | None = None
    claim: str | None = None
    old_claim: str | None = None
    # For a write that did not go through: the words that it was to replace, and whether the
    # person turned it down.
    old_text: str | None = None
    declined: bool = False
    path: str | None = None
    owner: str | None = None


@dataclass(slots=True, kw_only=True)
class Citation:
    """A pointer that the vendor stored with a claim. Analysis checks where it leads.

    `target` is a path for `file`, a session's name for `session`, and for `supersedes` an id,
    the vendor's id or a description. For `message` and `claim` it is the record's id, or the
    vendor's handle if the export lacks the record.
    """

    claim: str
    kind: CitationKind
    target: str
    line: int | None = None
    end_line: int | None = None
    speaker: Speaker | None = None
    quote: str | None = None
    # The vendor copies the cited line word for word, so a looser match is a different line.
    verbatim: bool = False
    # What the export shows to have become of the target since: deleted, or rewritten.
    problem: str | None = None
    # The vendor drew the claim from the target, and the export has all of that.
    whole: bool = False


@dataclass(slots=True, kw_only=True)
class MissingPath:
    """A file that a claim names, and that the imported project lacks."""

    claim: str
    # As the claim spells it, and where in the export it would be.
    written: str
    path: str
    # The project's only other file of that name.
    namesake: str | None = None


@dataclass(slots=True, kw_only=True)
class Recall:
    """The export shows that this claim was in use for this message. That is not its origin."""

    message: str
    claim: str
    # `sent` to the model, `cited` by the answer, or only `read` while looking for one.
    how: Use = "sent"


@dataclass(slots=True, kw_only=True)
class Prompt:
    """One part of memory as a past session was really given it, from `time` on."""

    session: str
    owner: str | None = None
    layout: str
    view: str
    time: datetime | None
    # Empty if the export kept only its size: the characters that were sent, of how many.
    text: str
    sent_chars: int | None = None
    file_chars: int | None = None
    # The vendor builds it once, and keeps it when memory changes.
    frozen: bool = False


@dataclass(slots=True, kw_only=True)
class Setting:
    """One of the export's own settings that decides what a session is given. Never a credential."""

    layout: str
    owner: str | None = None
    name: str
    value: str


@dataclass(slots=True, kw_only=True)
class Choice:
    """Something that an export leaves unclear, and that only the person can settle."""

    # The same in every import that raises this question, so that an answer is remembered.
    id: str
    path: str
    question: str
    # A JSON array.
    options: str
    chosen: str
    # If not, `chosen` is a guess.
    is_answered: bool = False

    @property
    def offered(self) -> list[str]:
        return list(json.loads(self.options))


@dataclass(slots=True, kw_only=True)
class Link:
    src: str
    dst: str
    kind: LinkKind
    basis: Basis
    score: float | None = None
    rank: int | None = None
    # The exact words of a source message that support the claim.
    passage: str | None = None
    note: str | None = None


@dataclass(slots=True, kw_only=True)
class Finding:
    rule: str
    severity: Severity
    claim: str
    detail: str
    # Rows with one `card` are one problem, and `headline` says it in a line.
    card: str
    headline: str
    related: str | None = None


@dataclass(slots=True, kw_only=True)
class ReadWarning:
    path: str
    line: int | None = None
    message: str

    def __str__(self) -> str:
        return f"{self.path}{f':{self.line}' if self.line else ''}: {self.message}"


@dataclass(slots=True)
class Records:
    """Everything read from one export."""

    views: list[View] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    missing_paths: list[MissingPath] = field(default_factory=list)
    recalls: list[Recall] = field(default_factory=list)
    prompts: list[Prompt] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    dreams: list[Dream] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    # Faults that only the vendor's own rules reveal.
    vendor_findings: list[Finding] = field(default_factory=list)
    warnings: list[ReadWarning] = field(default_factory=list)

    def update_claims_views(self) -> None:
        """Give each claim its view as `views` has it now, since a view is replaced to change it."""
        views = {view.key: view for view in self.views}
        for claim in self.claims:
            claim.view = views[claim.view.key]
