"""The form in which a claim and its correction are written or changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from memlens.eval import draft_scenario, wording
from memlens.language.statement import NOBODY
from memlens.memories import inventory
from memlens.store.snapshot import Snapshot

Fields = dict[str, Any]
_BLANK: Fields = {
    **dict.fromkeys(("id", "claim", "correction"), ""),
    **dict.fromkeys(("target", "owner", "require")),
    "repeats": 1,
}


@dataclass
class Form:
    """A scenario being edited. It outlives its widgets, so edits survive a visit elsewhere."""

    key: str
    fields: Fields
    # Each by its widgets' key.
    probes: dict[str, Fields] = field(default_factory=dict)
    incomplete: set[str] = field(default_factory=set)
    # The last draft, by which what the person has edited is told from what they have not.
    draft: Fields | None = None
    # A new key makes the name's widget take a drafted name.
    renames: int = 0
    saved_as: set[str] = field(default_factory=set)

    @property
    def correction(self) -> str:
        return "" if self.fields["forget"] else str(self.fields["correction"])

    @property
    def is_started(self) -> bool:
        return bool(self.fields["claim"] and (self.correction or self.fields["forget"]))

    def add(self, probe: Fields) -> None:
        self.probes[uuid4().hex] = dict(probe)

    def remove(self, key: str) -> None:
        self.probes.pop(key, None)

    def scenario_fields(self) -> Fields:
        probes = [probe for key, probe in self.probes.items() if key not in self.incomplete]
        own = self.fields | {"correction": self.correction, "forget": None, "probes": probes}
        return {"id": "correction"} | {name: value for name, value in own.items() if value}

    def widget(self, draw: Callable[..., Any], name: str, label: str, **options: Any) -> Any:
        """Draw a widget that holds one field."""
        # A value put in the session's state is sent once, and is lost if the browser misses it.
        options.setdefault("key", f"{self.key} {name}")
        value = draw(label, value=self.fields[name], **options)
        self.fields[name] = value.strip() if isinstance(value, str) else value
        return self.fields[name]

    def choice(self, name: str, label: str, choices: Sequence[Any], **options: Any) -> Any:
        """As `widget`, for a list that changes with the other fields."""
        index = choices.index(self.fields[name]) if self.fields[name] in choices else 0
        key = f"{self.key} {name} {choices[0]}"
        self.fields[name] = st.selectbox(label, choices, index, key=key, **options)
        return self.fields[name]


def form_for(key: str, start: Fields, is_saved: bool = False) -> Form:
    forms: dict[str, Form] = st.session_state.setdefault("scenario forms", {})
    if key not in forms:
        forgets = start["apply"] == "forget" or ("probes" in start and not start["correction"])
        fields = _BLANK | {name: value for name, value in start.items() if value is not None}
        forms[key] = Form(key, fields | {"forget": forgets})
        forms[key].saved_as = {start["id"]} if is_saved else set()
        for probe in forms[key].fields.pop("probes", []):
            forms[key].add(probe)
    return forms[key]


def scenario_form(form: Form, snapshot: Snapshot | None) -> None:
    old, new = st.columns(2)
    form.widget(old.text_input, "claim", "What it has wrong", placeholder="The old claim")
    forgets = st.session_state.get(f"{form.key} forget", form.fields["forget"])
    form.widget(
        new.text_input,
        "correction",
        "What is true instead",
        placeholder="Your correction, as you would say it",
        disabled=forgets,
    )
    with new:
        form.widget(st.checkbox, "forget", "It should just be forgotten")
    with old:
        if snapshot:
            _what_to_test(form, snapshot)
    _redraft(form, snapshot)
    with new, st.popover("More options", type="tertiary"):
        _options(form, snapshot)


def _what_to_test(form: Form, snapshot: Snapshot) -> None:
    modes = (
        ["forget", "none"]
        if form.fields["forget"]
        else ["every-copy", "one-copy", "append", "none"]
    )
    chosen = form.choice(
        "apply",
        "What to test",
        modes,
        format_func=wording.APPLY_TITLES.__getitem__,
        help="If you corrected your assistant before this export, test memory as it was exported. "
        "The other choices try a fix on a copy, and change nothing.",
    )
    if chosen == "one-copy":
        held = inventory(snapshot)
        claimed = (memory.path for memory in held.memories if memory.text == form.fields["claim"])
        paths = dict.fromkeys(filter(None, [form.fields["target"], *claimed, *held.paths]))
        form.choice("target", "The file to fix", list(paths) or [None])


def _options(form: Form, snapshot: Snapshot | None) -> None:
    form.widget(st.text_input, "id", "Name of this test", key=f"{form.key} id {form.renames}")
    if snapshot and (owners := inventory(snapshot).owners)[1:]:
        form.choice(
            "owner",
            "Whose memory",
            [None, *owners],
            format_func=lambda owner: owner or "The most affected",
            placeholder="The most affected",
        )
    form.widget(
        st.number_input,
        "repeats",
        "Times to ask a model each question",
        min_value=1,
        max_value=25,
        help="The majority counts. More repeats give a narrower interval.",
    )
    strict = st.checkbox(
        "It must also hold after the old claim comes up in a chat",
        bool(form.fields["require"]),
        key=f"{form.key} require",
    )
    form.fields["require"] = ["history"] if strict else []


def _redraft(form: Form, snapshot: Snapshot | None) -> None:
    """The name and the questions follow the claim and correction, until the person edits them."""
    if not form.is_started:
        return
    cast = inventory(snapshot).cast if snapshot else NOBODY
    claim, owner = form.fields["claim"], form.fields["owner"]
    last, form.draft = form.draft, draft_scenario(claim, form.correction, cast, snapshot, owner)
    if form.draft == last or (last is None and form.fields["id"]):
        return
    if not form.fields["id"] or (last and form.fields["id"] == last["id"]):
        form.fields["id"], form.renames = form.draft["id"], form.renames + 1
    # The first of each kind is the one that was drafted.
    drafted = {probe["kind"]: probe for probe in reversed(last["probes"] if last else [])}
    edited = [p for p in form.probes.values() if not last or p not in last["probes"]]
    form.probes = {}
    for probe in form.draft["probes"]:
        own = next((p for p in edited if p["kind"] == probe["kind"]), None)
        if own:
            edited.remove(own)
            was = drafted.get(probe["kind"], {})
            form.add(
                {name: probe[name] if own[name] == was.get(name) else own[name] for name in own}
            )
        else:
            form.add(probe)
    for probe in edited:
        form.add(probe)
