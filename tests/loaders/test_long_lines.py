"""Each of these texts would keep a pattern that backtracks busy for minutes or hours."""

import json

import pytest
from memlens.loaders.claude_code import speech as claude_code
from memlens.loaders.hermes import speech as hermes
from memlens.loaders.hindsight.speakers import turns_of
from memlens.loaders.openclaw import speech as openclaw
from memlens.loaders.openclaw.promotions import take_promotions
from memlens.loaders.openclaw.tools import edits_of, returns_settings

from memlens.reading.credentials import is_credential
from memlens.reading.decode import decode
from tests.support.reading import read_files, said

LENGTH = 400_000


def long(piece):
    return piece * (LENGTH // len(piece))


def test_carriage_returns_alone():
    assert decode(long("\r").encode()).text == long("\n")


@pytest.mark.parametrize(
    "piece",
    [
        *(" ", "<system-reminder>", "<a-hook x", "[END OF PRIOR CONTEXT ", "[message_id: "),
        *("[Queued messages while ", "[The user sent a voice message~ Here's what they said: \""),
    ],
)
def test_openings_that_never_close_are_the_persons_own_words(piece):
    text = f"Look: {long(piece)}!"
    assert claude_code.split_speakers(text, "user") == [("user", text)]
    assert hermes.split_speakers("user", text, False) == [("user", text)]
    assert openclaw.parts_of("user", text) == [("user", text)]


def test_a_chat_full_of_unclosed_tags():
    text = f"</b>{long('<system-reminder>')}"
    chats = [{"uuid": "a", "chat_messages": [{"sender": "human", "text": text}]}]
    records = read_files({"conversations.json": json.dumps(chats)})
    assert [(message.speaker, message.text) for message in records.messages] == [("user", text)]


def test_a_document_of_many_fences_and_labels():
    turns = list(turns_of("User: Hello.\n```\nUser: Quoted.\n```\n" * 20_000))
    assert len(turns) == 20_000


@pytest.mark.parametrize("piece", [".", "a.auth", "cat > a.md <<E\n"])
def test_a_long_command(piece):
    arguments = {"command": long(piece)}
    assert not is_credential(arguments["command"])
    assert (edits_of("exec", arguments), returns_settings("exec", arguments)) == ([], False)


@pytest.mark.parametrize("piece", [" ", " <!-- a -->"])
def test_what_only_starts_like_a_promotion(piece):
    lines = [f"<!-- openclaw-memory-lineage:{long(piece)}!", f"- Bees{long(piece)}!"]
    assert take_promotions(lines) == []


@pytest.mark.parametrize("path", ["notes.md", "CLAUDE.md", "memory/bank/world.md"])
def test_a_note_with_a_long_gap(path):
    records = read_files({path: f"- Keeps{long(' ')}bees.\n\n<!-- (src: a.md:1) -->"})
    assert said(records) == ["Keeps bees."]
