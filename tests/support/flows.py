"""Invented people's notes, and the steps of correcting them on the page without a browser."""

from memlens.analysis.copies.search import texts_of
from memlens.store import catalog
from tests.support.helpers import hermes_session
from tests.support.screens import labelled, shown

TOM = {
    "MEMORY.md": """\
# Memory

- Tom is vegetarian.
- Tom works at Siemens as a project manager.
- Tom's wife Hana is vegetarian.
- Tom drives a Volvo.
- Tom takes 20 mg of sertraline every morning.
- Tom's daughter Mia is 7 years old.
- Tom is allergic to penicillin.
- Tom's gym day is Tuesday.
""",
    "USER.md": """\
# About Tom

- Doesn't eat meat, so only suggest meat-free recipes.
- Diet: vegetarian, no mushrooms, lactose intolerant
- Employer: Siemens (Munich office), manager is Petra Lang
- Vegetarian since 2019 and runs marathons.
- Holds 200 Siemens shares in his pension.
- Sertraline dose is 20mg; also takes vitamin D.
- Goes to the gym on Tuesdays and has choir on Tuesday evenings.
""",
    "notes/work.md": """\
# Work

Tom has been with Siemens for six years, and his badge number is 48213.

His day job is managing rail projects for Siemens.

Tom, a vegetarian with a severe nut allergy, likes Thai food.

When booking restaurants for Tom, pick veggie places with step-free access for his mother.
""",
}
SAM = {
    "MEMORY.md": """\
- Sam is vegan.
- Sam plays chess on Sundays.
""",
    "notes.md": """\
Sam, a vegan with a severe nut allergy, likes Thai food.
""",
}
PRIYA = {
    "MEMORY.md": """\
# Long-term memory

## About Priya
- Priya lives in Leeds.
- Priya works as a pharmacist at Boots.
- Priya is allergic to peanuts.
- Her brother Arjun lives in Leeds.
- She has a dog named Biscuit.

## Preferences
- Prefers short answers with no emoji.
- Drinks oat milk flat whites.
- Supports Leeds United.
""",
    "USER.md": """\
# User

- Name: Priya Nair
- Home city: Leeds
- Based in Leeds, cycles to work and plays the cello.
- Birthday is 14 March.
- Café order: crème brûlée latte
""",
    "memory/2025-03-02.md": """\
# 2025-03-02

- Priya said her flat is in Leeds, near the canal.
- Booked a dentist appointment for 9 April.
""",
    "notes/travel.md": """\
# Travel

When planning trips, start from Leeds because that is where Priya lives. \
She prefers trains to planes.

Priya is a Leeds resident.

She studied pharmacy at the University of Leeds.
""",
}


def press(app, label):
    labelled(app.button, label).click().run()
    return shown(app)


def go(app, step):
    app.button(f"step {step}").click().run()
    return shown(app)


def say(app, claim, correction=None):
    """Without a correction, the claim is to be forgotten."""
    labelled(app.text_input, "What it has wrong").set_value(claim)
    if correction:
        labelled(app.text_input, "What is true instead").set_value(correction)
    else:
        labelled(app.checkbox, "It should just be forgotten").check()
    go(app, "COPIES" if app.session_state["export"] else "ASK")
    return app


def answer(app, words, button, place="copy"):
    """Press Yes, No or back beside the first entry that has these words."""
    texts = texts_of(catalog.open_snapshot(app.session_state["export"]))
    entries = (*texts.held.memories, *texts.bare)
    keys = {f"{button} {place} {m.id}" for m in entries if words in m.text}
    next(button for button in app.button if button.key in keys).click().run()
    return shown(app)


def reword(app, words, text):
    field = next(area for area in app.text_area if words in area.value)
    field.set_value(text)
    app.button(field.key.replace("wording", "accept", 1)).click().run()
    return shown(app)


def write(app):
    go(app, "WRITE")
    return press(app, "Yes, change")


def use_server(app, address):
    go(app, "ASK")
    app.radio[0].set_value("Another model").run()
    labelled(app.selectbox, "Where it runs").set_value("openai").run()
    labelled(app.text_input, "Address").set_value(address)
    labelled(app.text_input, "Model's name").set_value("tiny").run()


def use_judge(app, address):
    labelled(app.toggle, "Use my own model as a judge").set_value(True).run()
    app.selectbox("judge server").set_value("openai").run()
    app.text_input("judge openai address").set_value(address)
    app.text_input("judge openai model").set_value("wise").run()
    return shown(app)


def chat_files(*texts):
    return {
        "s.jsonl": "".join(
            hermes_session(
                [("user", text), ("assistant", "Noted.")], f"s{n}", 1_775_000_000 + n * 99
            )
            for n, text in enumerate(texts)
        )
    }
