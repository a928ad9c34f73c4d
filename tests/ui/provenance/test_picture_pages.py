from memlens.importing.importer import import_paths
from memlens.reports.flow import flows
from memlens.ui.frame.address import setting
from memlens.ui.provenance.flow_chart import flow_figure
from tests.support.helpers import SAMPLES
from tests.support.screens import shown


def test_no_ribbon_of_the_flow_passes_under_a_label(muse):
    figure = flow_figure(flows(muse)["memory"])
    blocks = [shape for shape in figure.layout.shapes if shape.x0 < 0.5 < shape.x1]
    left, right = blocks[0].x0, blocks[0].x1
    for ribbon in figure.data:
        assert max(ribbon.x) <= left + 1e-9 or min(ribbon.x) >= right - 1e-9
    for label in figure.layout.annotations:
        is_outside = (label.x, label.xanchor) in ((0, "right"), (1, "left"))
        assert is_outside or left < label.x < right


def test_a_link_to_what_is_gone_opens_nothing_else(visit):
    import_paths([SAMPLES / "hermes"])
    for page, name in (("provenance", "memory"), ("overlap", "statement")):
        app = visit(page, **{name: "claim-gone"})
        assert "no longer holds" in shown(app)
        assert "From you" not in shown(app)


def test_the_address_holds_the_owner_and_the_cell(visit, folder):
    files = {
        "profiles/home/memories/USER.md": "Keeps bees.\n§\nReads Welsh poetry.",
        "profiles/work/memories/USER.md": "Deploys with Nix.",
    }
    import_paths([folder(files)])
    text = shown(visit("overlap", cell="User profile", **setting("overlap", owner="home")))
    assert "2 statements only in User profile" in text and "Nix" not in text
