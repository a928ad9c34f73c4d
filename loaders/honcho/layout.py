"""How Honcho 3 lays out memory: message, explicit conclusion, derived conclusion, peer card."""

from dataclasses import replace

from memlens.prompting import Prompting, Search
from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

# The most conclusions or messages that one call may add.
BATCH = 100

EXPLICIT = View(
    layout="honcho",
    name="explicit",
    title="Explicit conclusions",
    role="notes",
    kept_in="conclusions of level explicit",
    stage="memory",
    reach="retrievable",
    known="source",
    rule="Chat searches conclusions, and a representation holds a selection of them.",
    about_person=True,
    partial_history=True,
    per_writer=True,
    position=31,
    recall_limit=10,
    template="Conclusions:\n{entries}",
)
LEVELS = {"explicit": EXPLICIT} | {
    level: replace(
        EXPLICIT,
        name=level,
        title=title,
        role="memory",
        kept_in=f"conclusions of level {level}",
        stage="derived",
        position=position,
    )
    for position, level, title in (
        (32, "deductive", "Deductions"),
        (33, "inductive", "Patterns"),
        (34, "contradiction", "Contradictions"),
    )
}
CARD = replace(
    EXPLICIT,
    name="peer card",
    title="Peer card",
    role="profile",
    kept_in="peer card",
    stage="derived",
    reach="standing",
    rule="A peer's own card, of up to 40 entries, is given with every chat with that peer.",
    mirrors=True,
    position=30,
    template="Peer card:\n{entries}",
)
OBSERVERS_CARD = replace(
    CARD,
    name="observer's card",
    title="Observer's peer card",
    kept_in="peer card with a target",
    rule="It is given when its observer is asked about the peer, as Hermes does by default.",
    position=29,
    template="Observer's peer card:\n{entries}",
)
CARDS = (CARD, OBSERVERS_CARD)
MESSAGES = replace(
    EXPLICIT,
    name="messages",
    title="Messages",
    role="conversations",
    kept_in="sessions",
    stage="note",
    rule="Chat can search the messages.",
    position=35,
)


def is_card(view: View) -> bool:
    return any(view.name == card.name for card in CARDS)


_SEARCH = Search(method="Honcho searches its conclusions by meaning. memlens matches keywords.")

HONCHO = Layout(
    name="honcho",
    title="Honcho",
    expects="Honcho's saved lists of conclusions and messages",
    how_to_export=(
        "Honcho has no export. Run `memlens pull honcho --workspace NAME --base-url URL`, with "
        "any key in `HONCHO_API_KEY`. Saved API replies can be uploaded too."
    ),
    tested_on="vendor output",
    views=(MESSAGES, *LEVELS.values(), *CARDS),
    prompting=Prompting(searches={view.name: _SEARCH for view in LEVELS.values()}),
    traits={
        "location": Fact("A database behind its server.", "ran", "Its server's database"),
        "trails": Fact(
            "To a session, not a message. A peer card has no sources.", "ran", "To the session"
        ),
        "corrections": Fact(
            "A new conclusion is added. The old ones and the card stay.",
            "ran",
            "Adds one; the old stays",
        ),
        "forgetting": Fact(
            "Deleting a session leaves the conclusions drawn from it, and the card.",
            "ran",
            "Conclusions outlive a session",
        ),
        "editing": Fact(
            "API clients add and delete conclusions, but cannot edit them.",
            "ran",
            "API clients add and delete",
        ),
        "sharing": Fact(
            "Each peer has its own conclusions and card of each peer it observes.",
            "ran",
            "Each observer has its own",
        ),
        "omits": Fact(
            "There is no export. The API hides which messages were used.",
            "source",
            "There is no export",
        ),
    },
    map=Map(
        parts=(
            Part("conversation", "Messages", (MESSAGES,)),
            Part(
                "notes",
                "Explicit conclusions",
                (EXPLICIT,),
                stuck=Fact(
                    "A new conclusion is added, and the old ones stay, even if their session "
                    "is deleted.",
                    "ran",
                    "The old ones stay",
                ),
            ),
            Part(
                "memory",
                "Deductions, patterns",
                (*(view for view in LEVELS.values() if view is not EXPLICIT),),
                stuck=Fact(
                    "A later dream can draw it again, from any conclusion that is left.",
                    "source",
                    "A dream can draw it again",
                ),
            ),
            Part(
                "derived",
                "Peer cards",
                CARDS,
                stuck=Fact(
                    "A correction adds a conclusion, and the card stays as it was.",
                    "ran",
                    "Keep the old entry",
                ),
            ),
        ),
        flows=(
            Flow(
                "conversation",
                "notes",
                Fact(
                    "Each observer draws its own conclusions from a session.",
                    "ran",
                    "Conclusions are drawn",
                ),
            ),
            Flow(
                "notes",
                "memory",
                Fact("A dream derives conclusions from other conclusions.", "source", "Dreaming"),
            ),
            Flow(
                "memory",
                "derived",
                Fact("A dream can write a card from any conclusion.", "source", "Dreaming"),
            ),
        ),
    ),
)
