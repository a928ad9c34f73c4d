import pytest

from memlens.errors import MemlensError
from memlens.importing.importer import add_list, import_paths
from memlens.language.secrets import MASK
from memlens.store import catalog
from tests.support.helpers import hermes_session


@pytest.fixture
def chats(folder):
    return lambda *said: folder({"s.jsonl": hermes_session([("user", text) for text in said])})


def rows(query):
    return catalog.open_snapshot("mine").query(query).rows


def before_saving(action):
    return lambda step, _: step == "Saving the snapshot" and action()


def test_a_secret_in_the_list_or_the_chats_is_masked_in_both(chats):
    export = chats("Use hunter22x for the wifi", "The router password is tiger77yz")
    add_list(
        import_paths([export], "mine"), "The wifi password is hunter22x.\nLogs in with tiger77yz."
    )
    texts = [text for (text,) in rows("SELECT text FROM messages UNION SELECT text FROM claims")]
    assert [len(MASK.findall(text)) for text in texts] == [1, 1, 1, 1]


def test_earlier_lists_outlive_a_new_import(chats):
    first = add_list(import_paths([chats("Hello.")], "mine"), "Likes tea.\nLives in Oslo.")
    add_list(first, "Likes tea.")
    import_paths([chats("Hello.", "Again.")], "mine")
    assert rows("SELECT text, status FROM claims ORDER BY text") == [
        ("Likes tea.", "current"),
        ("Lives in Oslo.", "historical"),
    ]


def test_a_paste_does_not_undo_an_import_that_ended_meanwhile(chats):
    old = import_paths([chats("Hello.")], "mine")
    meanwhile = before_saving(lambda: import_paths([chats("Hello.", "Again.")], "mine"))
    with pytest.raises(MemlensError, match="meanwhile"):
        add_list(old, "Likes tea.", meanwhile)
    assert rows("SELECT count(*) FROM messages") == [(2,)]


def test_a_paste_does_not_bring_back_a_removed_snapshot(chats):
    old = import_paths([chats("Hello.")], "mine")
    with pytest.raises(MemlensError, match="meanwhile"):
        add_list(old, "Likes tea.", before_saving(lambda: catalog.remove("mine")))
    assert catalog.list_snapshots() == []


def test_an_import_does_not_lose_a_list_that_was_pasted_meanwhile(chats):
    old = import_paths([chats("Hello.")], "mine")
    meanwhile = before_saving(lambda: add_list(old, "Likes tea."))
    with pytest.raises(MemlensError, match="meanwhile"):
        import_paths([chats("Hello.", "Again.")], "mine", progress=meanwhile)
    assert rows("SELECT text FROM claims") == [("Likes tea.",)]
