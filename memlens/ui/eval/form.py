"""A scenario being edited. It outlives its widgets, so nothing has to be typed twice."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self
from uuid import uuid4

import streamlit as st

from memlens.eval import Scenario, build_scenario, draft_scenario
from memlens.language.statement import NOBODY
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

Fields = dict[str, Any]
_BLANK: Fields = {"id": "", "claim": "", "correction": "", "owner": None, "repeats": 1}


@dataclass
class ScenarioForm:
    fields: Fields
    key: str = field(default_factory=lambda: uuid4().hex[:12])
    # Each by its widgets' key.
    probes: dict[str, Fields] = field(default_factory=dict)
    # The last draft, by which what the person has edited is told from what they have not.
    draft: Fields | None = None
    drafted_from: object = None
    saved_as: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, start: Fields) -> Self:
        fields = _BLANK | {name: value for name, value in start.items() if value is not None}
        forgets = start.get("apply") == "forget" or ("probes" in start and not start["correction"])
        form = cls({"forget": forgets} | fields)
        for probe in form.fields.pop("probes", []):
            form.add(probe)
        return form

    @property
    def correction(self) -> str:
        return "" if self.fields["forget"] else str(self.fields["correction"])

    @property
    def is_complete(self) -> bool:
        return bool(self.fields["claim"] and (self.correction or self.fields["forget"]))

    def add(self, probe: Fields) -> None:
        self.probes[uuid4().hex] = dict(probe)

    def remove(self, key: str) -> None:
        self.probes.pop(key, None)

    def scenario(self, probes: list[Fields]) -> Scenario:
        """Build the scenario. It keeps the `apply` of the file that it came from, if that fits."""
        own = self.fields | {"correction": self.correction, "forget": None, "probes": probes}
        if self.fields["forget"]:
            own["apply"] = "forget"
        elif own.get("apply") in ("forget", "tell"):
            own["apply"] = "none"
        return build_scenario({"id": "correction"} | {n: v for n, v in own.items() if v})

    def take_lists(self, scenario: Scenario) -> None:
        self.fields |= {"copies": scenario.copies, "not_copies": scenario.not_copies}

    def widget(self, draw: Callable[..., Any], name: str, label: str, **options: Any) -> Any:
        """Draw a widget that holds one field."""
        key = options.pop("key", f"{self.key} {name}")

        # A click can leave the step in the same moment, and then the widget is not drawn again.
        def changed() -> None:
            value = st.session_state[key]
            self.fields[name] = value.strip() if isinstance(value, str) else value

        return draw(label, value=self.fields.get(name), key=key, on_change=changed, **options)

    def redraft(self, snapshot: Snapshot | None) -> None:
        """Draft the name and the questions again, keeping whatever the person has edited."""
        claim, owner = self.fields["claim"], self.fields["owner"]
        about = self.fields.get("about") or None
        if self.drafted_from == (said := (claim, self.correction, owner, about)):
            return
        people = inventory(snapshot).people if snapshot else NOBODY
        draft = draft_scenario(claim, self.correction, people, snapshot, owner, about)
        last, self.draft, self.drafted_from = self.draft, draft, said
        if draft == last or (last is None and self.fields["id"]):
            return
        if not self.fields["id"] or (last and self.fields["id"] == last["id"]):
            self.fields["id"] = draft["id"]
        self._merge(last["probes"] if last else [], draft["probes"])

    def _merge(self, last: list[Fields], drafts: list[Fields]) -> None:
        # The first of each kind is the one that was drafted.
        drafted = {probe["kind"]: probe for probe in reversed(last)}
        edited = [probe for probe in self.probes.values() if probe not in last]
        self.probes = {}
        for probe in drafts:
            if own := next((p for p in edited if p["kind"] == probe["kind"]), None):
                edited.remove(own)
                was = drafted.get(probe["kind"], {})
                self.add({n: probe[n] if own[n] == was.get(n) else own[n] for n in own})
            else:
                self.add(probe)
        for probe in edited:
            self.add(probe)
