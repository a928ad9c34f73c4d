"""How Hindsight 1.2 lays out memory: document, fact, observation, mental model."""

from dataclasses import replace

from memlens.prompting import Kind, Prompting, Search
from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

DIRECTIVES = View(
    layout="hindsight",
    name="directives",
    title="Directives",
    role="instructions",
    kept_in="directives",
    stage="memory",
    reach="standing",
    known="ran",
    rule="Active directives are added to every reflect call, or if tagged, to those with the tag.",
    authored=True,
    position=20,
    template="Directives:\n{entries}",
)
MODELS = View(
    layout="hindsight",
    name="mental models",
    title="Mental models",
    role="summary",
    kept_in="mental models",
    stage="derived",
    reach="retrievable",
    known="ran",
    rule="Reflect reads a matching mental model first, even a stale one.",
    about_person=True,
    partial_history=True,
    position=21,
    recall_limit=10,
    template="Mental models:\n{entries}",
)
OBSERVATIONS = replace(
    MODELS,
    name="observations",
    title="Observations",
    role="memory",
    kept_in="memories of type observation",
    rule="Recall and reflect search observations.",
    position=22,
    template="Observations:\n{entries}",
)
FACTS = replace(
    OBSERVATIONS,
    name="facts",
    title="Facts",
    role="notes",
    kept_in="memories of type world and experience",
    stage="memory",
    rule="Recall searches every valid fact, including those that a later one corrects.",
    position=23,
    template="Facts:\n{entries}",
)
DOCUMENTS = replace(
    FACTS,
    name="documents",
    title="Documents",
    role="conversations",
    kept_in="documents",
    stage="note",
    rule="A fact's chunk of its document is returned only if the caller asks for it.",
    position=24,
)

_SEARCH = Search(
    method="Hindsight merges searches by meaning, keyword, entity and time, and returns what fits "
    "a token budget. memlens matches keywords, and takes the best ten.",
    automatic=True,
)
_PROMPTING = Prompting(
    searches={
        MODELS.name: Search(
            method="Reflect finds mental models by meaning, and reads each one whole. "
            "memlens finds them by keyword.",
            automatic=True,
            whole_records=True,
        ),
        OBSERVATIONS.name: _SEARCH,
        FACTS.name: _SEARCH,
    },
    kinds={
        "reflect": Kind("Reflect"),
        "recall": Kind("Recall", frozenset({DIRECTIVES.name, MODELS.name})),
    },
)

HINDSIGHT = Layout(
    name="hindsight",
    title="Hindsight",
    expects="a Hindsight bank zip, or its saved API replies",
    how_to_export=(
        "Run `hindsight-admin export-bank -b BANK -o bank.zip` and upload the zip. "
        "`memlens pull hindsight --bank BANK --base-url URL` reads a running server instead, and "
        "also gets each observation's history."
    ),
    tested_on="vendor output",
    views=(DOCUMENTS, FACTS, OBSERVATIONS, MODELS, DIRECTIVES),
    prompting=_PROMPTING,
    traits={
        "location": Fact(
            "A PostgreSQL database behind its server.", "ran", "Its server's database"
        ),
        "trails": Fact(
            "Model to observation to fact to document, but never to a speaker.",
            "ran",
            "To the document",
        ),
        "corrections": Fact(
            "The observation is rewritten. Old facts stay, and a model waits for a refresh.",
            "ran",
            "Rewrites the observation",
        ),
        "forgetting": Fact(
            "A fact can be invalidated or its document deleted. Models keep their text.",
            "ran",
            "Mental models keep the text",
        ),
        "editing": Fact(
            "Any client of the API. Observations cannot be edited.", "ran", "Any API client"
        ),
        "sharing": Fact(
            "Every client of a bank gets the same memory.", "ran", "Every client of a bank"
        ),
        "omits": Fact(
            "The zip omits observations' history, and whether a model is stale.",
            "ran",
            "Observations' history",
        ),
    },
    map=Map(
        parts=(
            Part(
                "conversation",
                "Documents",
                (DOCUMENTS,),
                stuck=Fact(
                    "Reprocessing a document undoes edits, and brings its invalidated facts back.",
                    "ran",
                    "Reprocessing undoes edits",
                ),
            ),
            Part(
                "notes",
                "Facts",
                (FACTS,),
                stuck=Fact(
                    "Recall searches every valid fact, including those that a later one corrects.",
                    "ran",
                    "Old facts are still recalled",
                ),
            ),
            Part("memory", "Observations", (OBSERVATIONS,)),
            Part("memory", "Directives", (DIRECTIVES,)),
            Part(
                "derived",
                "Mental models",
                (MODELS,),
                stuck=Fact(
                    "A mental model is rewritten only when it is refreshed, and reflect reads "
                    "even a stale one first.",
                    "ran",
                    "Stale until refreshed",
                ),
            ),
        ),
        flows=(
            Flow(
                "conversation",
                "notes",
                Fact("Each fact is drawn from a document.", "ran", "Facts are extracted"),
            ),
            Flow(
                "notes",
                "memory",
                Fact("Observations are rebuilt from facts.", "ran", "Consolidated"),
            ),
            Flow(
                "memory",
                "derived",
                Fact(
                    "A mental model is rewritten from the bank when it is refreshed.",
                    "ran",
                    "Written on a refresh",
                ),
            ),
        ),
    ),
)
