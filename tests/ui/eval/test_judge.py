from memlens.eval import open_run
from memlens.importing.importer import import_paths
from tests.support.flows import go, press, say, use_judge, write
from tests.support.helpers import json_server
from tests.support.judges import CLAIM, COPY, CORRECTION, NOTES, UNCLEAR, saying, sound
from tests.support.screens import shown


def test_verdicts_and_wordings_count_only_once_they_are_accepted(visit, folder, home):
    wording = "He runs rail projects at Bosch."
    import_paths([export := folder(NOTES)])
    app = say(visit("eval"), CLAIM, CORRECTION)
    with json_server(saying(lambda material: sound(material) | {"wording": wording})) as (
        address,
        _,
    ):
        use_judge(app, address)
        page = press(app, "Check the possible copies")
        assert "In the opinion of wise: not a copy" in page
        assert "2 possible copies are undecided" in page
        assert list(home.glob("decisions/*.json")) == []
        assert "Memory holds 1 copy" in press(app, "Accept its verdicts as mine: 1 yes, 1 no")
        go(app, "EDITS")
        assert "1 of 1 left" in press(app, "Propose wordings")
    assert "all decided" in press(app, "Accept its wording")
    write(app)
    expected = NOTES["MEMORY.md"].replace(COPY, wording)
    assert (export / "MEMORY.md").read_text() == expected


def test_it_drafts_a_question_and_grades_an_unclear_reply(visit):
    app = say(visit("eval"), CLAIM, CORRECTION)
    with json_server(saying(sound)) as (address, _):
        use_judge(app, address)
        assert "Drafted by wise" in press(app, "Draft questions")
        assert "Who pays my wages?" not in [area.value for area in app.text_area]
        press(app, "Add it")
        replies = [area for area in app.text_area if area.label.startswith("Its reply")]
        for area in replies:
            area.set_value(UNCLEAR if area is replies[-1] else "Bosch.")
        app.run()
        app.button("run").click().run()
        assert "1 reply needs your grade" in shown(app)
        page = press(app, "Grade the unclear replies")
    assert "1 reply was graded by wise, and not by you" in page and "Your grade" not in page
    assert open_run("last").verdict == "propagated"
