"""How often a memory's origin is right, and overreach is found, on the model-labelled cases."""

import json
import tempfile
from collections import Counter
from pathlib import Path

import click

import memlens
from benchmarks.data import Row, labelled, method, share, tuning_option

START = 1_780_000_000
_VERDICTS = """
    SELECT text, origin, id IN (SELECT claim FROM findings WHERE rule = 'overreach') AS overreach
    FROM claims
"""


@click.command()
@tuning_option
def main(tuning: bool) -> None:
    cases = labelled("grounding", tuning)
    click.echo(method())
    usual = Counter(case["origin"] for case in cases).most_common(1)[0]
    click.echo(f"baseline, every origin is {usual[0]}: {share(usual[1], len(cases))}")
    for title, logged in (("each write logged in its chat", True), ("a pasted list", False)):
        judged = list(zip(cases, judge(cases, logged), strict=True))
        right = sum(case["origin"] == row["origin"] for case, row in judged)
        caught = sum(case["overreach"] and row["overreach"] for case, row in judged)
        flagged = sum(row["overreach"] for _, row in judged)
        click.echo(title)
        click.echo(f"  origin is right:     {share(right, len(cases))}")
        click.echo(f"  overreach precision: {share(caught, flagged)}")
        click.echo(f"  overreach recall:    {share(caught, sum(c['overreach'] for c in cases))}")


def judge(cases: list[Row], logged: bool) -> list[Row]:
    """Each case's verdict. A memory that was not even read as one has no origin."""
    with tempfile.TemporaryDirectory() as folder:
        write_export(Path(folder), cases, logged)
        verdicts = {row["text"]: row for row in memlens.load(folder).rows(_VERDICTS)}
    return [verdicts.get(case["memory"], {"origin": None, "overreach": False}) for case in cases]


def write_export(folder: Path, cases: list[Row], logged: bool) -> None:
    """All the cases as one ChatGPT export, so that each is a distraction for the others."""
    chats = [_chat(case, START + number * 86_400, logged) for number, case in enumerate(cases)]
    (folder / "conversations.json").write_text(json.dumps(chats), encoding="utf-8")
    if not logged:
        listed = "".join(f"- {case['memory']}\n" for case in cases)
        (folder / "memories.txt").write_text(listed, encoding="utf-8")


def _chat(case: Row, start: int, logged: bool) -> Row:
    turns = [(speaker, text, "all") for speaker, text in case["turns"]]
    if logged:
        turns += [("assistant", case["memory"], "bio"), ("tool", "Model set context updated.", "")]
    mapping = {}
    parent = None
    for number, (speaker, text, recipient) in enumerate(turns):
        name = f"{case['id']}:{number}"
        tool = ("browser" if recipient else "bio") if speaker == "tool" else None
        message = {
            "id": name,
            "author": {"role": speaker, "name": tool},
            "recipient": recipient or "all",
            "create_time": start + number * 20,
            "content": {"content_type": "text", "parts": [text]},
        }
        mapping[name] = {"id": name, "parent": parent, "message": message}
        parent = name
    return {"id": case["id"], "create_time": start, "current_node": parent, "mapping": mapping}


if __name__ == "__main__":
    main()
