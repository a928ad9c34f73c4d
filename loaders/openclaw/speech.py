"""Separates what a person said from what OpenClaw added to their turn, or sent in their name."""

import re

from memlens.records import Speaker

_STAMP = r"\[[A-Z][^\[\]\n]{0,160}\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\[\]\n]{0,40}\]"
_LABEL = r"[A-Z][A-Za-z ]{2,40}(?: \(untrusted[^()\n]{0,40}\):|[^\n`]{0,60}⟦openclaw:ctx⟧)"
# Excerpts are flattened to one line and cut short, so a block may run to the end of the text.
_INJECTED = re.compile(
    "|".join(
        (
            r"<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*?(?:<<<END_OPENCLAW_INTERNAL_CONTEXT>>>|\Z)",
            r"(?:Untrusted context \(metadata[^\n<]*+\s*+|^Context:\s*)?"
            r"<(?P<tag>active_memory_plugin|relevant[-_]memories|\w+_memories)>.*?(?:</(?P=tag)>|\Z)",
            r"(?:Untrusted context \(metadata|^Context: ⟦openclaw:ctx⟧).*",
            r"\[Startup context loaded by runtime\](?:.*END_QUOTED_NOTES|.*)",
            r"\[Chat messages since your last reply.*?(?:\[Current message[^\]]*\]|\Z)",
            rf"(?:^|(?<=``` )){_LABEL}\s*(?:```json.*?(?:```|\Z)|.*?(?:\n\n|\Z))",
            r"Conversation info \(untrusted metadata\):\s*```json.*?(?:```|\Z)",
            rf"^System(?: \(untrusted\))?: \[.*?(?=\n\n|{_STAMP}|Conversation info \(|\Z)",
            r"\[media attached[^\]]*(?:\]|\Z)(?:\s*To send an image back[^\n]*)?",
            r"\[Retry after the previous model attempt[^\[\]]*\]",
            r"Note: The previous agent run was aborted[^.]{0,200}\.[^.]{0,200}\.",
            r"\[Queued messages while[^\[\]]*\]|(?:---\s)?Queued #\d+(?: \(from [^)]{0,200}\))?",
        )
    ),
    re.DOTALL | re.MULTILINE,
)
# Each of those holds one of these, which are far quicker to look for.
_CUES = ("<", "[", "⟦", "ntrusted", "Note: The previous", "Queued #")
_ENVELOPE = re.compile(rf"\A\s*{_STAMP}|\[message_id: [^\[\]\n]*\]")
_CUT_LABEL = re.compile(r"(?:S|Se|Sen|Send|Sende|Sender(?: \(.*)?|[A-Za-z ]+ \(untrusted.*)")
_DIARY_PROMPT = "Write a dream diary entry"
# The opening words of the turns that OpenClaw starts by itself.
_OWN_PROMPT = re.compile(
    r"""\[(?:cron:|OpenClaw\ |Subagent\ (?:Context|Task)|Inter-session\ message|System\ Message)
      | Write\ a\ dream\ diary\ entry | Read\ HEARTBEAT\.md\ if | Follow\ the\ heartbeat\ monitor
      | Pre-compaction\ memory\ flush | A\ new\ session\ was\ started\ via
      | A\ scheduled\ reminder\ has | An\ async\ command\ (?:you\ ran|completion)
      | A\ (?:background|subagent)\ task\ " | You\ are\ running\ a\ boot\ check
      | OpenClaw\ runtime\ (?:context|event) | Based\ on\ this\ conversation,\ generate\ a\ short
      | Your\ previous\ response\ was\ only | Continue\ where\ you\ left\ off\.\ The\ previous""",
    re.VERBOSE,
)
# OpenClaw ends its own prompts with the time, which shows them when their start is lost.
_CLOCK = re.compile(r"Current time: \w+, [^\n]{10,90} UTC\Z")
_REPLY_TAG = re.compile(r"\[\[\s*(?:reply_to|audio_as_voice)[^\[\]]*\]\]|</?final>")


def parts_of(role: str, text: str) -> list[tuple[Speaker, str]]:
    """A turn as what was injected, if anything, and then what was said."""
    if role == "assistant":
        said = _REPLY_TAG.sub("", text).strip()
        return [("assistant", said)] if said else []
    blocks = _INJECTED.finditer(text) if any(cue in text for cue in _CUES) else ()
    injected = "\n\n".join(block[0].strip() for block in blocks)
    said = _ENVELOPE.sub("", _INJECTED.sub("", text) if injected else text).strip()
    if _OWN_PROMPT.match(said) or _CLOCK.search(said) or (injected and _CUT_LABEL.fullmatch(said)):
        return [("system", text.strip())]
    parts: list[tuple[Speaker, str]] = [("system", injected), ("user", said)]
    return [part for part in parts if part[1]]


def is_diary_prompt(text: str) -> bool:
    if _DIARY_PROMPT not in text:
        return False
    return _ENVELOPE.sub("", _INJECTED.sub("", text)).strip().startswith(_DIARY_PROMPT)
