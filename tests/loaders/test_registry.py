import re
import sys

import pytest

from memlens.importing.importer import import_paths
from memlens.loaders import layouts, loaders
from tests.support.helpers import ROOT, claim, write_files
from tests.support.screens import PAGES, labelled, shown

# The manual's own example, so that it cannot drift from what works.
[EXAMPLE] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/loaders.md").read_text("utf-8"), re.S)


@pytest.fixture
def install(tmp_path, monkeypatch):
    def package(source):
        files = {
            "acme_memlens.py": source,
            "acme-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: acme\nVersion: 1\n",
            "acme-1.dist-info/entry_points.txt": "[memlens.loaders]\nacme = acme_memlens:LOADER\n",
        }
        monkeypatch.syspath_prepend(write_files(tmp_path / "site", files))
        loaders.cache_clear()

    yield package
    sys.modules.pop("acme_memlens", None)
    loaders.cache_clear()


def test_a_loader_from_another_package_shows_on_every_page(install, folder, visit):
    install(EXAMPLE)
    facts = ["Lives in Oslo.", "Keeps bees.", "Keeps bees"]
    snapshot = import_paths([folder({"acme.json": {"acme_facts": facts}})])
    expected = {
        "import": "Choose **Export** in Acme's settings.",
        "overview": "Acme. Read 1 of 1 file: 3 current memories",
        "memories": "Acme facts · acme.json",
        "provenance": "Every fact is sent with each session.",
        "overlap": "Acme facts · acme.json",
        "context": "- Lives in Oslo.",
        "history": "say when anything was remembered",
        "compare": "A cloud profile.",
        "eval": "acme.json",
        "review": "Keeps bees",
    }
    for page in PAGES:
        app = visit(page, correct=claim(snapshot, "Lives")["id"])
        if page == "eval":
            labelled(app.text_input, "What is true").set_value("Lives in Turin.").run()
            labelled(app.button, "Find the copies").click().run()
        assert expected[page] in shown(app)


@pytest.mark.parametrize(
    "source", ["raise ImportError('no acme')", "LOADER = 1", EXAMPLE.replace('"acme"', '"hermes"')]
)
def test_a_broken_loader_is_left_out_with_a_warning(install, capsys, source):
    install(source)
    assert (layouts()["hermes"].title, "acme" in layouts()) == ("Hermes", False)
    assert "the loader “acme” was left out" in capsys.readouterr().err
