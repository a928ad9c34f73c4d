"""The calls that correct a bank: its facts first, and then what is built on them."""

from memlens.reading.service import segment
from memlens.vendor.fixing import Copy, Fixing, Request, Step, curl

from . import layout

_SET_UP = Step(
    "Set the environment variable HINDSIGHT_URL to the server's address, BANK to the bank's id, "
    "and HINDSIGHT_API_KEY if the server needs one.",
    "unknown",
)


def _call(method: str, route: str, body: object = None) -> str:
    address = f"$HINDSIGHT_URL/v1/default/banks/$BANK/{route}"
    return curl(method, address, "Authorization: Bearer $HINDSIGHT_API_KEY", body)


def _steps(request: Request) -> list[Step]:
    def in_view(name: str) -> list[Copy]:
        return [c for c in request.copies if c.memory.view.name == name and not c.is_new]

    # An observation is looked up first, since changing a fact under it deletes it.
    steps = [_SET_UP, *map(_observation, in_view(layout.OBSERVATIONS.name))]
    steps += map(_fact, in_view(layout.FACTS.name))
    steps += map(_directive, in_view(layout.DIRECTIVES.name))
    for copy in request.copies:
        if copy.is_new:
            retain = _call("POST", "memories", {"items": [{"content": copy.text}]})
            steps.append(Step("Retain the correction.", "ran", call=retain))
    wait = Step(
        "Repeat this until no operation is pending or processing.",
        "ran",
        _call("GET", "operations"),
    )
    steps += [Step("Rebuild the observations.", "ran", _call("POST", "consolidate")), wait]
    models = dict.fromkeys(copy.memory.native_id for copy in in_view(layout.MODELS.name))
    for model in models:
        refresh = _call("POST", f"mental-models/{segment(model)}/refresh")
        steps.append(Step(f"Refresh the mental model “{model}”.", "ran", call=refresh))
    return [*steps, wait] if models else steps


def _observation(copy: Copy) -> Step:
    return Step(
        f"The observation “{copy.memory.text}” cannot be edited. It goes when a fact under it is "
        "edited or invalidated. This lists those facts: if no step below changes one, fix the one "
        "that misled it.",
        "ran",
        _call("GET", f"memories/{segment(copy.memory.native_id)}"),
    )


def _fact(copy: Copy) -> Step:
    route, old = f"memories/{segment(copy.memory.native_id)}", copy.memory.text
    if copy.text:
        return Step(f"Edit the fact “{old}”", "ran", _call("PATCH", route, {"text": copy.text}))
    body = {"state": "invalidated", "reason": "The user withdrew it."}
    return Step(f"Invalidate the fact “{old}”", "ran", _call("PATCH", route, body))


def _directive(copy: Copy) -> Step:
    route, old = f"directives/{segment(copy.memory.native_id)}", copy.memory.text
    if copy.text:
        edit = _call("PATCH", route, {"content": copy.text})
        return Step(f"Edit the directive “{old}”", "ran", edit)
    return Step(f"Delete the directive “{old}”", "ran", _call("DELETE", route))


FIXING = Fixing(
    syntax=None,
    steps=_steps,
    generated={
        layout.OBSERVATIONS.name: "They are rebuilt from facts, so an echo can restore one.",
        layout.MODELS.name: "Each is rewritten from the bank, and only when it is refreshed.",
    },
    caution="Reprocessing a document undoes edits, and brings its invalidated facts back.",
)
