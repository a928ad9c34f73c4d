"""Reads the calls out of what `memlens fix` prints, as a person would copy them."""

import json
import re

import memlens
from tests.support.helpers import claim


def printed_calls(cli, export, *arguments):
    plan = json.loads(cli("fix", "--export", export, *arguments, "--json").stdout)
    shown = cli("fix", "--export", export, *arguments).stdout
    return [
        re.split(rf"^{number}\. .*\n", shown, flags=re.MULTILINE)[1].partition("\n\n")[0]
        for number, step in enumerate(plan["steps"], start=1)
        if step["call"]
    ]


def removing(folder, export, entry, correction, old=None):
    """A scenario in which the person has the entry removed, so the correction must be added."""
    edit = {"at": claim(memlens.load(export), entry)["id"], "was": entry, "text": None}
    scenario = {"id": "removal", "claim": old or entry, "correction": correction, "edits": [edit]}
    path = folder / "removal.yaml"
    path.write_text(json.dumps(scenario, ensure_ascii=False), encoding="utf-8")
    return path
