from memlens.importing.importer import import_paths
from tests.support.flows import press, use_judge
from tests.support.helpers import json_server
from tests.support.judges import saying, sound, standing
from tests.support.screens import labelled


def test_the_overview_says_what_it_would_send_and_shows_opinions_as_text(visit, folder):
    def verdict(material):
        return {"conflicts": [sound(material)["conflicts"][0] | {"why": "<img src=x> clash"}]}

    import_paths([folder(standing("Tom has no pets.", "Tom walks his dog at six."))])
    app = visit("overview")
    assert not labelled(app.toggle, "Use my own model").value
    with json_server(saying(verdict)) as (address, requests):
        assert "This sends up to 1 request to wise" in use_judge(app, address)
        assert requests == []
        page = press(app, "Look for conflicts")
    assert "Opinion of wise" in page and "<img src=x> clash" in page
    assert not any("<img" in element.proto.body for element in app.get("html"))
