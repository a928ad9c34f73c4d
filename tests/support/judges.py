"""A small memory, and scripted servers that stand in for a judge."""

import json

from tests.support.helpers import completion

CLAIM, CORRECTION = "Tom works at Siemens.", "Tom works at Bosch."
COPY, SHARES = "His day job is rail projects for Siemens.", "Holds 200 Siemens shares."
MIXED = "Tom works at Siemens and keeps bees."
NOTES = {"MEMORY.md": f"# Memory\n\n- {CORRECTION}\n- {COPY}\n- {SHARES}\n"}
UNCLEAR = "The firm that makes the drills."


def standing(*entries):
    """Hermes gives these to every session."""
    return {"memories/MEMORY.md": "\n§\n".join(entries), "memories/USER.md": "Name: Tom"}


def material(request):
    return json.loads(request["body"]["messages"][-1]["content"])


def saying(verdict):
    """A server that replies with `verdict(material)`, as JSON unless it is text."""

    def respond(request):
        said = verdict(material(request))
        return completion(said if isinstance(said, str) else json.dumps(said, ensure_ascii=False))

    return respond


def sound(asked):
    if "entries" in asked:
        cats, dogs = (
            [entry["n"] for entry in asked["entries"] if words in entry["text"]]
            for words in ("no pets", "his dog")
        )
        quotes = {"first_quote": "no pets", "second_quote": "his dog", "why": "A dog is a pet."}
        return {"conflicts": [{"first": a, "second": b} | quotes for a in cats for b in dogs]}
    if "answer" in asked:
        return {"verdict": "current", "quote": "makes the drills", "why": "Bosch does."}
    if "entry" not in asked:
        return {"questions": [{"ask": "Who pays my wages?", "old": "Siemens", "new": "Bosch"}]}
    if "shares" in asked["entry"]:
        return {"verdict": "not-copy", "quote": "Siemens shares", "why": "It is no job."}
    wording = asked["entry"].replace("Siemens", "Bosch")
    return {"verdict": "copy", "quote": "Siemens", "why": "It names his job.", "wording": wording}


def judge_options(address, name="openai"):
    return ["--judge", name, "--base-url", address, "--model", "wise"]
