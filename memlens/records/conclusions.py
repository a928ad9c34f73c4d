"""What analysis concludes from an export's records. Each class is a table of docs/tables.md."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from memlens.records import Basis, Claim, Finding, Link, LinkKind, Origin, Status, TrailEnd

Verdict = Literal["confirmed", "rejected"]
# `corrected` by a memory that contradicts it, `replaced` by one that may only be shorter,
# `removed`, or `contradicted` by the person in a conversation. With the other three, the write
# that corrected it was `refused`, is `pending` approval, or was `undone`.
FailedCorrection = Literal["refused", "pending", "undone"]
CorrectionKind = Literal["corrected", "replaced", "removed", "contradicted", FailedCorrection]
LossKind = Literal["unsaved", "rejected", "dropped"]

# Opens each exported rule of the person's guide. Such a memory is theirs, and a copy by design.
APPROVED_RULE = "Approved rule ("


@dataclass(slots=True, kw_only=True)
class Assessment:
    """What analysis concludes about a claim. The `claims` table shows both together."""

    id: str
    origin: Origin
    status: Status
    trail_end: TrailEnd
    cluster: str
    # Where the trail ends. Claims that share it rest on one piece of evidence.
    evidence: str | None = None
    # The least certain link of the trail.
    basis: Basis | None = None
    # The kind of fact that it states, if a live system is the authority on it: a port, a price.
    recheck: str | None = None
    # The person has confirmed every inferred link of its trail.
    confirmed: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Alias:
    """Two wordings for one person, pet or thing: "Noor" and "my sister"."""

    name: str
    alias: str
    kind: Literal["person", "pet", "thing", "nickname"]
    owner: str | None = None
    # The message or claim that says so, and its words.
    evidence: str
    passage: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    """A memory that the export shows to be out of date, and what holds instead."""

    # Also the `card` of its finding, if a copy survives.
    id: str
    kind: CorrectionKind
    old: str
    new: str | None
    old_text: str
    new_text: str | None
    owner: str | None
    time: datetime | None
    basis: Basis
    # The message or passage that shows it, and the person's own words there.
    evidence: str | None = None
    passage: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Lost:
    """Something that memory lost or never got."""

    kind: LossKind
    text: str
    why: str
    time: datetime | None = None
    place: str
    owner: str | None = None
    # A claim that holds it all the same.
    saved: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """The person's word on a link that memlens inferred."""

    kind: LinkKind
    src: str
    dst: str
    verdict: Verdict
    time: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Method:
    """A model that the analysis used, or something that it could not examine."""

    kind: Literal["model", "limit"]
    text: str


@dataclass(slots=True)
class Analysis:
    """Everything concluded from one export's records."""

    assessments: list[Assessment] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    aliases: list[Alias] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    methods: list[Method] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)
    losses: list[Lost] = field(default_factory=list)
    # What findings name in place of a memory that was never saved. Shown as part of `claims`.
    unsaved: list[Claim] = field(default_factory=list)
