"""Runs Python from standard input with a real `memory`, in a Python that has Mem0.

Arguments: a model's address and a folder for the library, or a host alone for the hosted client.
"""

import json
import sys
from pathlib import Path

from mem0 import Memory, MemoryClient


def library(model, folder):
    server = {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": model}}
    vectors = {"provider": "qdrant", "config": {"path": f"{folder}/vectors", "on_disk": True}}
    config = {"llm": server, "embedder": server, "vector_store": vectors}
    return Memory.from_config(config | {"history_db_path": f"{folder}/history.db"})


if __name__ == "__main__":
    address, *folder = sys.argv[1:]
    memory = library(address, *folder) if folder else MemoryClient("unused", host=address)
    # One JSON string of code to a line, so that Mem0 starts only once.
    for line in sys.stdin:
        exec(json.loads(line), {"memory": memory, "json": json, "Path": Path})
        print("done", flush=True)
    if folder:
        memory.vector_store.client.close()
