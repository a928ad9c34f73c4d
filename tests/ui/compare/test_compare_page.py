import pytest

from memlens.importing.importer import import_paths
from tests.support.helpers import SAMPLES
from tests.support.screens import shown


@pytest.mark.parametrize(
    ("tab", "expected"),
    [
        ("Your exports", "Copies per statement"),
        ("Two assistants", "compared by their words"),
        ("Shared memory", "Another wrote"),
    ],
)
def test_each_comparison_opens(visit, tab, expected):
    for name in ("chatgpt", "grok-bot"):
        import_paths([SAMPLES / name])
    app = visit("compare")
    app.session_state["tab"] = tab
    assert expected in shown(app.run())
