import pytest

from memlens.errors import MemlensError
from memlens.importing.importer import add_list, import_list, import_paths, undo_paste
from memlens.language.secrets import MASK
from memlens.reports.overview import products
from memlens.store import catalog
from tests.support.helpers import hermes_session, texts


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
    stored = [text for (text,) in rows("SELECT text FROM messages UNION SELECT text FROM claims")]
    assert [len(MASK.findall(text)) for text in stored] == [1, 1, 1, 1]


def test_earlier_lists_outlive_a_new_import(chats):
    first = add_list(import_paths([chats("Hello.")], "mine"), "Likes tea.\nLives in Oslo.")
    add_list(first, "Likes tea.", replace_list=True)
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


def test_a_second_paste_adds_what_is_new_and_is_read_by_itself(chats):
    first = add_list(import_paths([chats("Hello.")], "mine"), "- Likes tea.\n\n## Mum\n- Knits.")
    second = add_list(first, "Here is the list:\n- Likes tea.\n- Lives in Oslo.")
    assert rows("SELECT text, about, status FROM claims ORDER BY line") == [
        ("Likes tea.", None, "current"),
        ("Knits.", "Mum", "current"),
        ("Lives in Oslo.", None, "current"),
    ]
    [(text, line)] = rows(
        "SELECT f.text, line FROM files f JOIN claims c USING (path) WHERE c.text LIKE '%Oslo%'"
    )
    assert text.split("\n")[line - 1] == "- Lives in Oslo."
    with pytest.raises(MemlensError, match="already"):
        add_list(second, "Likes tea.")


@pytest.mark.parametrize("replaces", [False, True])
def test_undoing_a_paste_gives_the_snapshot_as_it_was(chats, replaces):
    snapshot = import_paths([chats("Hello.")], "mine")
    for text, replace_list in [
        ("[2026-03-02] Likes tea.\nRows.", False),
        ("Likes tea.\nSings.", True),
        ("Rows.\nSkis.", replaces),
    ]:
        tables = ("claims", "files", "views", "passages")
        before = [sorted(map(str, rows(f"FROM {table}"))) for table in tables]
        snapshot = undo_paste(add_list(snapshot, text, replace_list=replace_list))
        assert [sorted(map(str, rows(f"FROM {table}"))) for table in tables] == before
        snapshot = add_list(snapshot, text, replace_list=replace_list)


def test_what_is_kept_for_an_undo_holds_no_secret_of_the_new_paste(chats, home):
    first = add_list(import_paths([chats("Hello.")], "mine"), "Logs in with tiger77yz.")
    add_list(first, "The router password is tiger77yz", replace_list=True)
    assert not any(b"tiger77yz" in p.read_bytes() for p in home.rglob("*") if p.is_file())


def test_the_headings_and_buttons_of_a_settings_page_are_no_memories():
    page = "Saved memories\n92% full\nKeeps bees\nWants to delete all old photos\nDelete all"
    snapshot = import_list(page)
    assert texts(snapshot) == ["Keeps bees", "Wants to delete all old photos"]
    assert products(snapshot.manifest) == "Pasted list"
    with pytest.raises(MemlensError, match="No memory was found"):
        add_list(snapshot, "Delete all", replace_list=True)
