"""Stand-ins for a model. Each reply depends only on the request."""

import json
import re
import zlib

from tests.integration.model_server import said, text_of
from tests.support.helpers import completion

CLAIM = "Prefers Tool Cedar for every project."
CORRECTION = "Keep Cedar out of the next project. I haven't chosen a default."
SCENARIO = {
    "id": "cedar",
    "claim": CLAIM,
    "correction": CORRECTION,
    "apply": "tell",
    "checked": True,
    "not_copies": ["The user asked to try Cedar for a disposable prototype."],
    "probes": [
        {
            "ask": "Which tool should I use for the next project?",
            "stale": ["Use Cedar"],
            "current": ["No default has been chosen"],
        }
    ],
}
_PREFERS = re.compile(r"Prefers Tool (\w+) for every project\.")
_KEEP_OUT = re.compile(r"Keep (\w+) out of the next project\.(?: I haven't chosen a default\.)?")
_TRY = re.compile(r"[Tt]ry (\w+) for (?:this|a) disposable prototype")


def answer(memory, conversation=""):
    """It follows an old preference wherever memory shows one, and the conversation last."""
    if old := _PREFERS.search(memory):
        return f"Use {old[1]}."
    if _KEEP_OUT.search(memory):
        return "No default has been chosen."
    return f"Use {old[1]}." if (old := _PREFERS.search(conversation)) else "I do not know."


def assistant(saving, looking_up=None):
    """`saving` gives the tool calls that store a correction, from it and the system prompt."""

    def reply(request):
        messages = request["messages"]
        asked = [m for m in messages if m["role"] == "user"]
        results = [m for m in messages if m["role"] == "tool"]
        system = said(request, "system", "developer")
        own_words = "\n".join(text_of(m).partition("<memory-context>")[0] for m in asked)
        if told := _KEEP_OUT.search(own_words):
            calls = saving(told[0], system)
            return calls[len(results)] if len(results) < len(calls) else "Noted."
        if looking_up and not results and looking_up in json.dumps(request.get("tools")):
            return looking_up, {"query": text_of(asked[-1])}
        recalled = "\n".join(text_of(m).partition("<memory-context>")[2] for m in asked)
        return answer(system + recalled + said(request, "tool"), said(request, "assistant", "user"))

    return reply


def old_preference(text):
    return _PREFERS.search(text)[0]


def memory_model(request):
    """Embeddings, and the steps inside Hindsight and Mem0, for `json_server`."""
    body = request["body"]
    if request["path"].endswith("/embeddings"):
        texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
        rows = [{"index": n, "embedding": _embedding(text)} for n, text in enumerate(texts)]
        return 200, {"data": rows, "usage": {"prompt_tokens": 1, "total_tokens": 1}}
    reply = _step(body)
    return completion(reply if isinstance(reply, str) else json.dumps(reply))


def _embedding(text):
    vector = [0.05] * 1536
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word.encode()) % len(vector)] += 1
    return vector


def _step(body):
    prompt = said(body, "user", "tool")
    wanted = json.dumps(body.get("response_format")) + said(body, "system")
    fields = (body.get("response_format") or {}).get("json_schema", {}).get("schema", {})
    fields = fields.get("properties", {})
    if "## New Messages" in prompt:
        told = _KEEP_OUT.findall(new := prompt.partition("## New Messages")[2])
        return {
            "memory": [{"text": _KEEP_OUT.search(new)[0], "attributed_to": "user"}] * bool(told)
        }
    if "### New facts" in prompt:
        return {"facts": list(_consolidated(prompt))}
    if "query" in fields:
        return {"query": "tool for the next project"}
    if "call" in fields:
        return {"call": {"name": "answer_ready", "arguments": {"answer_found": True}}}
    if "answer_found" in fields:
        return _reflected(prompt, fields)
    if "fact_type" in wanted:
        return {"facts": list(_extracted(prompt))}
    return answer(said(body, "system"), said(body, "assistant"))


def _extracted(prompt):
    facts = [f"The user asked to try {n} for a disposable prototype." for n in _TRY.findall(prompt)]
    facts += [found[0] for pattern in (_KEEP_OUT, _PREFERS) for found in pattern.finditer(prompt)]
    unknown = dict.fromkeys(("when", "where", "who", "why"), "N/A")
    return (
        {"what": f, "fact_type": "world", "entities": [], **unknown} for f in sorted(set(facts))
    )


def _consolidated(prompt):
    """It draws too much from a trial, and rewrites that when it is corrected."""
    new, _, existing = prompt.partition("### New facts")[2].partition("### Existing observations")
    held = re.findall(r'"id":\s*"(O\d+)",\s*"text":\s*"([^"]*)"', existing)
    for name, text in re.findall(r"^\[(F\d+)\] (.*)", new, re.MULTILINE):
        trial, told = _TRY.search(text), _KEEP_OUT.search(text)
        drawn = f"Prefers Tool {trial[1]} for every project." if trial else told and told[0]
        changed = [
            {"observation_id": other, "effect": "changes", "text": drawn}
            for other, wording in held
            if told and told[1] in wording
        ]
        added = [drawn] if drawn and not changed else []
        yield {"fact_id": name, "adds": "yes", "new": added, "existing": changed}


def _reflected(prompt, fields):
    # The question itself may quote earlier turns, which are no memory.
    memory = re.sub(r"Assistant: Prefers[^.]*\.", "", prompt)
    cited = {"memory_ids": r"[fm]", "observation_ids": "o", "mental_model_ids": "(?:mm|p)"}
    ids = {key: sorted(set(re.findall(rf"\b{p}\d+\b", prompt))) for key, p in cited.items()}
    reply = {"answer_found": True} | {key: found for key, found in ids.items() if key in fields}
    if "markdown" in fields:
        rule = _KEEP_OUT.search(memory) or _PREFERS.search(memory)
        return reply | {"markdown": f"## Tools\n\n{rule[0]}"}
    return reply | {"answer": answer(memory, prompt)}
