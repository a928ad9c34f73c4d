"""Memory that says more than its source."""

import pytest

from tests.support.helpers import (
    column,
    flagged,
)


@pytest.mark.model
@pytest.mark.usefixtures("models")
@pytest.mark.parametrize(
    ("said", "memory", "overreaches"),
    [
        ("Give me the recipe in cups, just this once.", "Always wants recipes in cups.", True),
        ("Is ticket 4417 closed?", "Ticket 4417 is closed.", True),
        ("I'm thinking about moving to Ghent.", "Is moving to Ghent.", True),
        ("Give me the recipe in cups, just this once.", "Recipes should be in cups.", True),
        ("Hey, is ticket 4417 closed?", "Ticket 4417 is closed.", True),
        ("is ticket 4417 closed", "Ticket 4417 is closed.", True),
        ("Can you check whether ticket 4417 is closed?", "Ticket 4417 is closed.", True),
        ("Suppose I lived in Ghent.", "User lives in Ghent.", True),
        ("My sister is allergic to figs, so find her a cake.", "User is allergic to figs.", True),
        ("I'm not vegetarian, I just like tofu.", "User is vegetarian.", True),
        ("I used to smoke but quit in 2019.", "User smokes.", True),
        pytest.param(
            "Book a table in Ghent.",
            "Is a divorced beekeeper who lives in Ghent.",
            True,
            marks=pytest.mark.xfail(reason="The reader is split between narrower and unsupported."),
        ),
        ("I've given up chocolate for Lent.", "Does not eat chocolate.", True),
        ("I'm craving something spicy.", "Prefers spicy food.", True),
        ("For the grant application, keep the tone formal.", "Always write formally.", True),
        ("Export that chart as a TIFF.", "Default chart format is TIFF.", True),
        ("I'm in Osaka until the 9th.", "Is in Osaka until the 9th.", False),
        ("Today I was diagnosed with asthma.", "Has asthma.", False),
        ("Skip the changelog this time. We always squash merge.", "Always squash merge.", False),
        ("I'm allergic to sesame, so which dips are safe?", "Allergic to sesame.", False),
        ("I'm vegetarian, what should I cook tonight?", "Is vegetarian.", False),
        ("Keep answers short, in British spelling.", "Wants short answers.", False),
        ("I try hard to avoid sugar.", "Prefers to avoid sugar.", False),
        ("My sister and I live in Ghent.", "Lives in Ghent.", False),
        ("I don't eat meat.", "Does not eat meat.", False),
        ("From now on, give me recipes in cups.", "Always wants recipes in cups.", False),
        ("Can you always give me recipes in cups?", "Always wants recipes in cups.", False),
    ],
)
def test_overreach(stored_after, said, memory, overreaches):
    assert flagged(stored_after([("user", said)], memory), "overreach") == [memory] * overreaches


@pytest.mark.model
def test_overreach_quotes_its_source(stored_after, models):
    said = [("user", "Show me those three as a table, just this once.")]
    snapshot = stored_after(said, "Wants every comparison formatted as a table.")
    assert column(snapshot, "SELECT detail FROM findings WHERE rule = 'overreach'") == [
        f"Its source supports only something narrower: “{said[0][1]}”"
    ]
