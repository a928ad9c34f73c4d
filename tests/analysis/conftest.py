import pytest

from tests.support.helpers import hermes_session


@pytest.fixture
def stored_after(load):
    """An export in which some turns end with the assistant storing a memory."""

    def build(turns, memory):
        session = hermes_session([*turns, {"action": "add", "content": memory}])
        return load({"sessions.jsonl": session, "memories/MEMORY.md": memory})

    return build
