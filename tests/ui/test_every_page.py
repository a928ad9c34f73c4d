import pytest

from memlens.importing.importer import import_paths
from tests.support.helpers import SAMPLES, hermes_session
from tests.support.screens import PAGES


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("export", ["nothing", "no memories", "muse"])
def test_every_page_opens(visit, folder, page, export):
    if export == "no memories":
        import_paths([folder({"s.jsonl": hermes_session([("user", "Hello.")])})])
    elif export == "muse":
        import_paths([SAMPLES / "muse"])
    app = visit(page)
    assert app.title[0].value.lower().startswith(page)
    assert not app.error
