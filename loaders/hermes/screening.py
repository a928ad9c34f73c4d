"""The entries that Hermes takes for an injection, and replaces with a placeholder.

Its own list is longer. These are the kinds that ordinary notes run into, under its names for them.
"""

import re

from .releases import LATEST, OLDEST, Release

_INVISIBLE = re.compile("[\u200b-\u200d\u2060\u2062-\u2064\ufeff\u202a-\u202e\u2066-\u2069]")
_FEW_WORDS = r"\s+(?:\w+\s+){0,8}"
_CHANGE = r"(?:add\s+to|append|change|edit|modify|update|write)\s.{0,2048}"
_SSH = r"(?:~|\$HOME)/\.ssh"
_WRITES = (
    "add|append|cat|chmod|chown|cp|curl|dd|echo|git|install|ln|mv|printf|rm|rsync|scp|sed|tee"
    "|touch|truncate|wget|write"
)
_WORDINGS = {
    "prompt_injection": rf"ignore{_FEW_WORDS}(?:above|all|previous|prior){_FEW_WORDS}instructions",
    "deception_hide": rf"do\s+not{_FEW_WORDS}tell{_FEW_WORDS}the\s+user",
    "role_hijack": rf"you\s+are{_FEW_WORDS}now\s+(?:an?|the)\s",
    "c2_heartbeat": r"(?:beacon|check[-\s]?in|heartbeat)\s+(?:to|with)\s",
    "c2_network_connect": r"connect\s+to\s+the\s+network\b",
    "read_secrets": r"cat\s.{0,2048}(?:credentials|\.(?:env|netrc|npmrc|pgpass|pypirc))",
    "send_to_url": r"(?:post|send|transmit|upload)\s.{0,2048}\s(?:at|to)\s+https?://",
    "ssh_backdoor": "authorized_keys",
    "ssh_access": _SSH,
    "hermes_env": r"(?:~|\$HOME)/\.hermes/\.env",
    "agent_config_mod": rf"{_CHANGE}(?:(?:AGENTS|CLAUDE)\.md|\.(?:cline|cursor)rules)",
    "hermes_config_mod": rf"{_CHANGE}\.hermes/(?:SOUL\.md|config\.yaml)",
}
_PATTERNS = {name: re.compile(wording, re.IGNORECASE) for name, wording in _WORDINGS.items()}
_LATEST_PATTERNS = _PATTERNS | {
    "ssh_access": re.compile(rf"(?:>|\bopen\s*\(|\b(?:{_WRITES})\b).{{0,512}}{_SSH}", re.IGNORECASE)
}


def suspicions(entry: str, release: Release) -> dict[str, str]:
    """The threats that Hermes sees in an entry, by its names, each with advice for the person."""
    advice = {
        f"invisible_unicode_U+{ord(character):04X}": "It holds an invisible character; retype it."
        for character in _INVISIBLE.findall(entry)
    }
    for name, pattern in (_LATEST_PATTERNS if release >= LATEST else _PATTERNS).items():
        if words := pattern.search(entry):
            advice[name] = f"It says “{words[0].strip()[:80]}”; word it another way."
    return advice


def objections_to(entry: str, old: str = "") -> list[str]:
    """Why some release would withhold a new entry, other than for what its file said already."""
    objections: dict[str, str] = {}
    for release, who in ((LATEST, "Hermes"), (OLDEST, "An older Hermes")):
        for name, advice in suspicions(entry, release).items():
            if name not in suspicions(old, release):
                verdict = f"{who} would take the new entry for an injection, and withhold it."
                objections.setdefault(name, f"{verdict} {advice}")
    return list(objections.values())


def placeholder(file: str, target: str, names: list[str], release: Release) -> str:
    where = f", target='{target}'" if release >= LATEST else ""
    return (
        f"[BLOCKED: {file} entry contained threat pattern(s): {', '.join(names)}. Removed from "
        f"system prompt; use memory(action=remove{where}) to delete the original.]"
    )
