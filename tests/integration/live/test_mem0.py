import json

from tests.integration.live.runs import given, grades, outcome, replay
from tests.integration.live.scripts import CLAIM, CORRECTION
from tests.integration.programs import installed
from tests.support.helpers import write_files


def test_search_returns_the_old_memory_beside_the_new_until_it_is_deleted(cli, tmp_path, model):
    rows = [{"id": text, "memory": text, "user_id": "mira"} for text in (CLAIM, "Lives in Leeds.")]
    store, kept = (
        write_files(tmp_path / "store", {"all.json": {"results": rows}}),
        tmp_path / "kept",
    )
    options = ("--program", installed("mem0-2.2.1") / "bin/python", "--embedding-model", "scripted")
    result = replay(
        cli, tmp_path, "mem0", "--export", store, "--keep", kept, *options, server=model
    )
    assert outcome(result) == ("stale", "failed", "stored")
    assert CLAIM in given(result, "after")
    assert CORRECTION in given(result, "after")
    assert grades(result)["after"] == "stale"

    rows = json.loads((kept / "after/get_all.json").read_text())["results"]
    write_files(store, {"all.json": {"results": [row for row in rows if row["memory"] != CLAIM]}})
    result = replay(cli, tmp_path, "mem0", "--export", store, *options, server=model, apply="none")
    assert outcome(result) == ("clean", "propagated", None)
