"""Naming an export, and importing a later version of it."""

import io
import json
import zipfile

import pytest

import memlens
from memlens.errors import MemlensError
from memlens.importing.choosing import answer
from memlens.importing.importer import add_list, import_paths, import_uploads
from memlens.runtime.progress import silent
from memlens.store import catalog
from tests.support.helpers import hermes_session, texts, write_files

PHOTO = b"\x89PNG\0\0"


def upload(name, files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return name, packed


def chats(name, *said):
    return [upload(name, {"s.jsonl": hermes_session([("user", text) for text in said])})]


def profile(*entries):
    return {"memories/USER.md": "\n§\n".join(entries), "SOUL.md": "Be kind.\n\nBe brief."}


def names():
    return [manifest.name for manifest in catalog.list_exports()]


def earlier(name):
    return [texts(memlens.load(kept.name)) for kept in catalog.earlier_versions(name)]


def test_a_refresh_keeps_the_name_and_the_last_versions(cli, folder, home, monkeypatch):
    monkeypatch.setattr(catalog, "MOST_VERSIONS", 2)
    path = folder({"notes.md": "- Lives in Oslo."})
    import_paths([path], "mine")
    assert "Nothing has changed" in cli("refresh", "mine").stderr
    for town in ("Rome", "Lima", "Cork"):
        write_files(path, {"notes.md": f"- Lives in {town}."})
        assert texts(memlens.refresh("mine")) == [f"Lives in {town}."]
    assert earlier("mine") == [["Lives in Lima."], ["Lives in Rome."]]
    [row] = json.loads(cli("list", "--json").stdout)
    assert "Lima" in cli("diff", row["earlier"][0], "mine").stdout
    catalog.remove("mine")
    assert list(home.rglob("*.duckdb")) == []


def test_only_the_same_path_under_the_same_name_keeps_what_it_replaces(folder):
    path = folder({"notes.md": "- Keeps bees."})
    import_paths([path], "mine")
    import_paths([write_files(path, {"notes.md": "- Keeps hens."})], "mine")
    assert earlier("mine") == [["Keeps bees."]]
    import_paths([folder({"notes.md": "- Rows."})], "mine")
    assert earlier("mine") == []


def test_an_upload_updates_its_export_and_keeps_the_pasted_list():
    add_list(import_uploads(chats("march.zip", "I keep bees.", "Thanks.")), "Keeps bees.")
    again = import_uploads(chats("march.zip", "I keep bees.", "Thanks."))
    assert (again.name, texts(again), earlier("march")) == ("march", ["Keeps bees."], [])
    later = import_uploads(chats("april.zip", "I keep bees.", "Thanks.", "I row."))
    assert (names(), texts(later), later.manifest.messages) == (["march"], ["Keeps bees."], 3)
    assert earlier("march") == [["Keeps bees."]]
    # An old download is no update.
    assert import_uploads(chats("march.zip", "I keep bees.", "Thanks.")).name == "march-2"


SAM = profile("Name is Sam.", "Likes tea.", "Keeps bees.", "Rows.")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (SAM, profile("Name is Tom.", "Likes tea.", "Keeps bees.", "Rows.")),
        (SAM, {"AGENTS.md": "- Be kind.", "openclaw.json": "{}", "MEMORY.md": "- Likes tea."}),
        (
            {"s.jsonl": hermes_session([("user", "I keep bees.")])},
            {"s.jsonl": hermes_session([("user", "I row.")])},
        ),
    ],
)
def test_another_persons_or_assistants_export_replaces_nothing(folder, first, second):
    before = import_uploads([upload("export.zip", first)]).manifest
    assert import_uploads([upload("export.zip", second)]).name == "export-2"
    with pytest.raises(MemlensError, match="another assistant's or person's"):
        import_uploads([upload("export.zip", second)], "export")
    with pytest.raises(MemlensError, match="another assistant's or person's"):
        memlens.refresh("export", folder(second))
    assert catalog.find("export") == before


def test_shared_stock_text_does_not_make_two_exports_one():
    for fact in ("Keeps bees.", "Rows."):
        import_uploads([upload("home.zip", profile(fact))])
    assert names() == ["home-2", "home"]


def test_a_refresh_does_not_bring_back_a_name_that_was_changed_meanwhile(folder):
    import_paths([path := folder(SAM)], "mine")

    def rename(step, _):
        return step == "Saving the snapshot" and memlens.rename("mine", "sam")

    with pytest.raises(MemlensError, match="meanwhile"):
        import_paths([path], progress=rename, update=True)
    assert names() == ["sam"]


def test_an_answer_outlasts_a_refresh_and_is_no_new_version(folder):
    table = "text,content\nKeeps bees on the roof.,Has two hives in town.\n"
    path = folder({"a.csv": table}) / "a.csv"
    snapshot = import_paths([path])
    choice = snapshot.choices()[0]
    other = next(option for option in choice.offered if option != choice.chosen)
    answer(snapshot, choice, other, silent)
    assert texts(memlens.refresh("a")) == texts(memlens.load("a")) != texts(snapshot)
    assert earlier("a") == []


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_stray_file_does_not_name_an_upload(is_packed):
    stray = upload("pics.zip", {"a.png": PHOTO}) if is_packed else ("a.png", io.BytesIO(PHOTO))
    assert import_uploads([stray, upload("sam.zip", SAM)]).name == "sam"
    assert import_uploads([stray, ("bees.md", io.BytesIO(b"- Has hives."))]).name == "bees"


def test_an_error_names_a_file_once_and_no_product():
    with pytest.raises(MemlensError) as refusal:
        import_uploads([("photo.png", io.BytesIO(PHOTO))])
    assert str(refusal.value).count("photo.png") == 1 and "Hermes" not in str(refusal.value)


def test_an_upload_updates_an_archive_but_not_a_folder_that_can_be_fixed(folder):
    import_paths([folder(SAM)], "folder")
    assert import_uploads([upload("a.zip", SAM)]).name == "a"
    catalog.remove("a")
    import_paths([folder({"b.zip": upload("", SAM)[1].getvalue()}) / "b.zip"])
    assert import_uploads([upload("a.zip", SAM)]).name == "b"
