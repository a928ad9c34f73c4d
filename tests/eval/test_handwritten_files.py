"""Scenarios and recorded answers, as people type, paste and save them."""

import os

import pytest
from memlens.eval.answering.answer_files import read_answers
from memlens.eval.scenarios.scenario import build_scenario, read_scenario, read_scenarios

from memlens.errors import MemlensError

SCENARIO = """\
id: bees
claim: Keeps bees.
correction: Keeps hens.
apply: one-copy
target: USER.md
not_copies: [Likes honey.]
probes:
  - kind: original
    ask: What do I keep?
    stale: [bees]
    current: [hens]
"""
BEES = read_scenario(SCENARIO.encode(), "s.yaml")


def answers(name, text):
    return read_answers(text.encode(), name, [BEES])


@pytest.mark.parametrize(
    "text",
    [
        f"```yaml\n{SCENARIO}```\n",
        SCENARIO.replace(" ", "\u00a0"),
        SCENARIO.replace("claim", "Claim").replace("ask", "ASK").replace("not_c", "Not c"),
        SCENARIO.replace("original", "Original").replace("one-copy", "ONE-COPY"),
    ],
)
def test_a_pasted_scenario_is_the_same(text):
    assert read_scenario(text.encode(), "s.yaml") == BEES


def test_a_folder_of_scenarios_may_hold_litter(folder):
    root = folder({"a.YAML": SCENARIO, "._a.yaml": b"\0\5\26\7"})
    if hasattr(os, "mkfifo"):
        os.mkfifo(root / "pipe.yaml")
    assert read_scenarios([root]) == [BEES]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "sep=;\r\nAsk;Text\r\nWhat do I keep?;Hens, now.\r\n;\r\n"),
        ("a.csv", 'My answers\n\nscenario, ask, text\nBEES , What do I keep?, "Hens, now."\n'),
        ("a.tsv", "probe\tanswer\nOriginal\tHens, now.\n"),
        ("a.json", '```json\n[{"Ask": "what do i keep", "TEXT": "Hens, now."}]\n```'),
        ("a.jsonl", '[\n {"ask": "What do I keep?", "text": "Hens, now."}\n]'),
        ("a.yaml", "Bees:\n  What do I keep?:\u00a0Hens, now.\n"),
    ],
)
def test_answers_in_any_dialect_are_the_same(name, text):
    assert answers(name, text) == [[["Hens, now."]]]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "ask,text\nWhat do I keep?,Hens, and bees.\n", "line 2: .*too many cells"),
        ("a.csv", 'ask,text\nWhat do I keep?,"Hens\nWhat do I keep?,Bees\n', "Not valid CSV"),
        ("a.json", '{"What do I keep?": "Bees.", "What do I keep?": "Hens."}', "given twice"),
        ("a.yaml", "- ask: What do I keep?\n  text: Bees.\n  text: Hens.\n", "line 1: .*twice"),
    ],
)
def test_part_of_a_reply_is_never_dropped_in_silence(name, text, cause):
    with pytest.raises(MemlensError, match=cause):
        answers(name, text)


def test_text_that_yaml_would_cut_at_a_hash_is_refused():
    typed = (
        b"claim: Posts by mail. # a comment\napply: none #too\ncorrection: Posts in #releases.\n"
    )
    with pytest.raises(MemlensError, match="line 3: YAML drops all after its #"):
        read_scenario(typed, "a.yaml")
    scenario = read_scenario(
        typed.replace(b"Posts in #releases.", b'"Posts in #releases."'), "a.yaml"
    )
    assert (scenario.claim, scenario.correction) == ("Posts by mail.", "Posts in #releases.")
    with pytest.raises(MemlensError, match="line 1: YAML drops"):
        read_answers(b"- text: Rome is your #1 city, but you live in Leeds.", "a.yaml", [scenario])


def test_answers_that_notepad_saved_read_as_they_were_typed():
    probes = [{"ask": "Where?", "stale": ["Leeds"], "current": ["Málaga"]}]
    scenario = build_scenario(
        {"id": "a", "claim": "Leeds", "correction": "Málaga", "probes": probes}
    )
    for encoding in ("utf-8", "cp1252"):
        data = "text\nIn Málaga.".encode(encoding)
        assert read_answers(data, "a.csv.txt", [scenario]) == [[["In Málaga."]]]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "mac_roman"])
def test_files_in_a_legacy_encoding_are_named_in_a_warning(cli, folder, encoding):
    probes = "- {ask: Where, current: [Málaga], stale: [Leeds]}"
    scenario = f"id: a\nclaim: Leeds\ncorrection: Málaga\nprobes:\n{probes}"
    files = folder({"a.yaml": scenario.encode(encoding), "a.txt": "Málaga.".encode(encoding)})
    said = cli("eval", files / "a.yaml", "--answers", files / "a.txt").stderr
    named = [name for name in ("a.yaml", "a.txt") if f"{name}: Not UTF-8. Read as" in said]
    assert named == ([] if encoding == "utf-8" else ["a.yaml", "a.txt"])
