"""Any list of memories in CSV, JSON or JSON Lines."""

import json

import pytest

import memlens
from memlens.errors import MemlensError
from memlens.importing.importer import import_uploads
from memlens.store import catalog
from tests.support.helpers import SAMPLES, column

BEES, ROWS = "Keeps bees, and sells the honey.", "Rows on Sundays."
UNCLEAR = f'title,detail\nAbout her hobby,"{BEES}"\nAbout her weekends,{ROWS}\n'


def texts(snapshot):
    return column(snapshot, "SELECT text FROM claims WHERE status = 'current' ORDER BY text")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps([BEES, ROWS])),
        ("a.json", json.dumps([{"id": 1, "fact": BEES, "why": "She said so"}, {"fact": ROWS}])),
        (
            "a.json",
            json.dumps({"v": "1", "data": {"items": [{"x": {"y": BEES}}, {"x": {"y": ROWS}}]}}),
        ),
        ("a.json", json.dumps({"hobbies": [BEES], "sport": [{"text": ROWS}], "tags": ["a", "b"]})),
        ("a.json", json.dumps({"k1": {"text": BEES}, "k2": {"text": ROWS}})),
        ("a.jsonl", f'{{"note": "{BEES}"}}\n\n{{"note": "{ROWS}"}}\n'),
        ("a.csv", f'Memory,Created At\r\n"{BEES}",2 March 2026\r\n{ROWS},3 March 2026\r\n'),
        ("a.csv", f"sep=;\nNr;Erinnerung\n1;{BEES}\n2;{ROWS}\n"),
        ("a.csv", f"\ufeffNr;Erinnerung\n1;{BEES}\n2;{ROWS}\n"),
        ("a.csv", f"{BEES}\n{ROWS}\n"),
        ("a.csv", f'memory\n"{BEES}"\n{ROWS}\n'),
        ("a.tsv", f"2026-03-02\t{BEES}\n2026-03-03\t{ROWS}\n".encode("utf-16")),
    ],
)
def test_a_list_of_any_shape_is_read_without_a_question(load, name, content):
    snapshot = load({name: content})
    assert (texts(snapshot), snapshot.choices()) == ([BEES, ROWS], [])


def test_times_owners_and_deleted_rows_are_kept_apart(load):
    snapshot = load(
        {
            "a.csv": "user_id,text,createdAt,deleted\nada,Lives in Oslo.,2026-01-05,true\n"
            "ada,Lives in Bergen.,2026-02-05,false\nbo,Lives in Graz.,1770000000,\n"
        }
    )
    query = "SELECT owner, status, month(written_at) AS month FROM claims ORDER BY text"
    rows = [tuple(row.values()) for row in snapshot.rows(query)]
    assert rows == [("ada", "current", 2), ("bo", "current", 2), ("ada", "historical", 1)]


def test_a_bad_line_and_an_empty_cell_are_reported(load):
    snapshot = load({"a.jsonl": f'{{"note": "{BEES}"}}\n{{"note": "cut\n{{"id": 3}}\n'})
    assert texts(snapshot) == [BEES]
    assert [row["line"] for row in snapshot.rows("FROM warnings")] == [2, None]


CHAT = [{"title": "Where the frames are", "turns": [{"role": "assistant", "text": "In the barn."}]}]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "role,content\nuser,Where is it?\nassistant,In the barn.\n", "a conversation"),
        ("a.json", json.dumps(CHAT), "a conversation"),
        ("a.csv", "x,y\n1,2\n3,4\n", "No column"),
        ("a.json", '{"name": "hive", "about": "A tool for bees."}', "No column"),
    ],
)
def test_other_data_is_refused_with_the_cause(load, name, content, cause):
    with pytest.raises(MemlensError, match=cause):
        load({name: content})


def test_a_value_is_read_with_its_key(load):
    assert texts(load({"a.csv": "key,value\nhome town,Oslo\n"})) == ["home town: Oslo"]


def test_a_first_row_that_could_be_a_memory_is_asked_about(cli, folder):
    export = folder({"a.csv": "name,Ada\nhome town,Mo i Rana\n"})
    cli("choose", export, "memory")
    assert texts(memlens.load(export)) == ["home town: Mo i Rana", "name: Ada"]


@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        ({"home": "Oslo", "hobbies": [ROWS]}, [ROWS, "home: Oslo"]),
        ([{"text": BEES}, {"memory": ROWS}], [BEES, ROWS]),
        ({"facts": [{"fact": BEES}, ROWS], "archived": [{"text": "Kept hens."}]}, [BEES, ROWS]),
    ],
)
def test_uneven_json_loses_no_memory(load, content, wanted):
    assert texts(load({"a.json": json.dumps(content)})) == wanted


@pytest.mark.parametrize(
    "content",
    [
        "person,fact\nTom,lives in Oslo\nuser,lives in Oslo\n",
        "subject,predicate,object\nTom,lives_in,Oslo\nuser,lives in,Oslo\n",
    ],
)
def test_a_row_says_whom_it_is_about(load, content):
    snapshot = load({"a.csv": content})
    assert texts(snapshot) == ["lives in Oslo"] * 2
    assert column(snapshot, "SELECT about FROM claims ORDER BY native_id") == ["Tom", None]
    assert snapshot.rows("FROM findings") == []


def test_a_secret_is_known_by_the_title_of_its_row(load):
    snapshot = load({"a.csv": "title,content\nWifi password,plum-Orchard-31\nBank PIN,7305\n"})
    stored = json.dumps(texts(snapshot) + column(snapshot, "SELECT text FROM files"))
    assert "Orchard" not in stored and "7305" not in stored


def test_a_file_named_for_memory_may_be_pairs(load):
    assert texts(load({"memory.json": '{"city": "Oslo", "pets": {"cat": "Miso"}}'})) == [
        "city: Oslo",
        "pets.cat: Miso",
    ]


def test_data_beside_notes_is_a_list_only_by_its_name(load):
    files = {"notes.md": f"- {ROWS}", "orders.csv": "text\nTwo boxes of frames.\n"}
    assert texts(load(files | {"memories.csv": f'text\n"{BEES}"\n'})) == [BEES, ROWS]


def test_a_secret_is_masked_in_the_row_and_in_the_file(load):
    snapshot = load({"a.csv": "text,password\nThe wifi password is Zx81-plum-77.,Qq7!marrow9\n"})
    stored = json.dumps(texts(snapshot) + column(snapshot, "SELECT text FROM files"))
    assert "Zx81" not in stored and "marrow9" not in stored


def test_an_unclear_column_is_asked_about_once(cli, folder):
    export = folder({"a.csv": UNCLEAR})
    assert "memlens guessed “detail”. It could also be “title”." in cli("check", export).stderr
    assert cli("choose", export, "nope").exit_code == 2
    assert "You chose “title”" in cli("choose", export, "title").stdout
    assert "Question" not in cli("check", export).stderr
    assert texts(memlens.load(export)) == ["About her hobby", "About her weekends"]


def test_an_answer_changes_a_stored_snapshot(cli):
    cli("import", SAMPLES / "list")
    cli("choose", "list", "reason")
    reasons = texts(catalog.open_snapshot("list"))
    assert (len(reasons), reasons[-1]) == (7, "The team moved it")


def test_the_overview_asks_and_an_upload_need_not_be_sent_again(folder, visit):
    with (folder({"a.csv": UNCLEAR}) / "a.csv").open("rb") as stream:
        import_uploads([("a.csv", stream)])
    page = visit("overview")
    page.radio[0].set_value("title")
    next(button for button in page.button if button.label == "Use this").click().run()
    assert not page.exception
    assert texts(catalog.open_snapshot("a")) == ["About her hobby", "About her weekends"]
