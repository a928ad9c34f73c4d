"""Marks the data of providers that a Hermes home does not use, which reaches no session."""

from dataclasses import replace

from memlens.reading.collector import Collector
from memlens.records import Claim, File

from .layout import HERMES

# Holographic's store is part of the home, and is judged when that is read.
PROVIDERS = ("byterover", "hindsight", "honcho", "mem0", "openviking", "retaindb")


def retire_unused_providers(out: Collector) -> None:
    named: dict[str | None, str] = {
        setting.owner: setting.value
        for setting in out.records.settings
        if (setting.layout, setting.name) == (HERMES.name, "provider")
    }

    def reason(record: Claim | File) -> str | None:
        chosen = named.get(out.owner_of(record.path)) if record.layout in PROVIDERS else None
        if chosen is None or chosen == record.layout:
            return None
        which = f"“{chosen}” as the provider" if chosen else "no provider"
        return f"config.yaml names {which}, so Hermes recalls nothing from this one."

    rules: dict[tuple[str, str, str | None], set[str | None]] = {}
    for claim in out.records.claims if named else ():
        rules.setdefault(claim.view.key, set()).add(why := reason(claim))
        if why and claim.reach != "stored":
            claim.reach, claim.note = "stored", " ".join(filter(None, (why, claim.note)))
    for file in out.files.values():
        if file.reach and reason(file):
            file.reach = "stored"
    for number, view in enumerate(out.records.views):
        own = rules.get(view.key, {None})
        if None not in own:
            out.records.views[number] = replace(view, reach="stored", rule=min(map(str, own)))
