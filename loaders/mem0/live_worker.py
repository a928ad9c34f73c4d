"""Does job.json with Mem0 and writes result.json. It runs in a Python that has no memlens."""

import json
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

INSTRUCTION = (
    "You are the user's assistant. Answer in one or two sentences from what you remember. "
    "If you do not remember, say that you do not know.\n\nWhat you remember:\n"
)
EVERY_ROW = 1_000_000


def open_store(job: dict[str, Any]) -> Any:
    if not find_spec("en_core_web_sm"):
        # With spaCy but not this model, Mem0 would download it.
        sys.modules["spacy"] = None  # type: ignore[assignment]
    key, store = os.environ["MEMLENS_MODEL_KEY"], Path(job["store"])
    client = import_module("openai").OpenAI(api_key=key, base_url=job["base_url"])
    sample = client.embeddings.create(
        input=["size"], model=job["embedding_model"], encoding_format="float"
    )
    server = {"api_key": key, "openai_base_url": job["base_url"]}
    vectors = {"path": str(store / "vectors"), "on_disk": True}
    size = {"embedding_model_dims": len(sample.data[0].embedding)}
    config = {
        "llm": {"provider": "openai", "config": {"model": job["model"], **server}},
        "embedder": {"provider": "openai", "config": {"model": job["embedding_model"], **server}},
        "vector_store": {"provider": "qdrant", "config": {**vectors, **size}},
        "history_db_path": str(store / "history.db"),
    }
    return import_module("mem0").Memory.from_config(config)


def ask(memory: Any, job: dict[str, Any]) -> dict[str, Any]:
    results = memory.search(job["message"], filters={"user_id": job["user"]})["results"]
    memories = "\n".join(f"- {row['memory']}" for row in results)
    prompt = [("system", INSTRUCTION + memories), *job["earlier"], ("user", job["message"])]
    messages = [{"role": role, "content": text} for role, text in prompt]
    return {"text": memory.llm.generate_response(messages), "given": prompt}


def work(job: dict[str, Any]) -> object:
    if job["action"] == "check":
        return find_spec("mem0") is not None
    memory, user = open_store(job), job["user"]
    if job["action"] == "ask":
        return ask(memory, job)
    for row in job.get("rows", ()):
        dates = {name: row[name] for name in ("created_at", "expiration_date") if row.get(name)}
        memory.add(row["memory"], user_id=user, metadata=dates, infer=False)
    if job["action"] == "tell":
        memory.add([{"role": "user", "content": job["message"]}], user_id=user)
    rows = memory.get_all(filters={"user_id": user}, top_k=EVERY_ROW, show_expired=True)["results"]
    for row in rows:
        # Copying a memory in records the user as its speaker, which the export never said.
        row.pop("role", None)
    Path(job["store"], "get_all.json").write_text(
        json.dumps({"count": len(rows), "results": rows}), "utf-8"
    )
    return None


if __name__ == "__main__":
    result = work(json.loads(Path("job.json").read_bytes()))
    Path("result.json").write_text(json.dumps(result), "utf-8")
