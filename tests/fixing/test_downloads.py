import io
import zipfile

import pytest

from memlens.errors import MemlensError
from memlens.eval import build_scenario
from memlens.fixing.downloads import corrected_files, corrected_zip
from memlens.fixing.plan import plan_fix
from memlens.importing.importer import import_uploads

SCENARIO = {"id": "move", "claim": "Lives in Oslo.", "correction": "Lives in Tromsø."}
LIST = "- Drinks café crème.{}- Lives in Oslo.{}- Keeps bees.{}"
LAYOUTS = {
    "plain": ("notes.md", LIST, {}),
    "hermes": ("memories/USER.md", "Drinks café crème.{}§{}Lives in Oslo.{}", {}),
    "openclaw": ("memory/profile.md", LIST, {"AGENTS.md": "- Be brief.", "SOUL.md": "Calm."}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("ends", "encoding"),
    [
        (["\n"] * 3, "utf-8"),
        (["\r\n"] * 3, "utf-8"),
        (["\n", "\r\n", "\r"], "utf-8"),
        (["\r\n", "\n", "\r\n"], "utf-8-sig"),
        (["\r\n"] * 3, "utf-16"),
        (["\r\n"] * 3, "windows-1252"),
    ],
)
def test_an_uploaded_file_comes_back_as_it_was_saved(layout, ends, encoding):
    path, text, others = LAYOUTS[layout]
    text, upload = text.format(*ends), io.BytesIO()
    with zipfile.ZipFile(upload, "w") as archive:
        for name, data in (others | {path: text.encode(encoding)}).items():
            archive.writestr(name, data)
    snapshot = import_uploads([("memory.zip", upload)])
    assert snapshot.layouts == [layout]
    plan = plan_fix(build_scenario(SCENARIO), snapshot)
    download = zipfile.ZipFile(io.BytesIO(corrected_zip(plan)))
    assert download.read(path) == text.replace("Oslo", "Tromsø").encode(encoding)


def plan_for_upload(data, **changes):
    snapshot = import_uploads([("notes.md", io.BytesIO(data))])
    return plan_fix(build_scenario(SCENARIO | changes), snapshot)


def test_an_upload_with_bytes_that_are_not_text_is_not_rebuilt_without_them():
    plan = plan_for_upload("- Likes crème brûlée ".encode() + b"\xff.\n- Lives in Oslo.\n")
    with pytest.raises(MemlensError, match="bytes that are not valid text"):
        corrected_files(plan)


@pytest.mark.parametrize(
    "data",
    [b"\xef\xbb\xbf- Drinks caf\xe9.\n- Lives in Oslo.\n", "- Saw �.\n- Lives in Oslo.".encode()],
)
def test_an_upload_keeps_the_bytes_of_its_other_lines(data):
    plan = plan_for_upload(data, correction="Lives in Bergen.")
    assert corrected_files(plan) == {"notes.md": data.replace(b"Oslo", b"Bergen")}
