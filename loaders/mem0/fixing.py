"""The calls that correct Mem0, which are the same in the library and the platform's client."""

from memlens.vendor.fixing import Copy, Fixing, Request, Step

from .layout import PATTERNS

# Not printed as a call: the library refuses it, and it deletes memories that nobody approved.
_LINKED = Step(
    "The platform keeps the memories that it replaced with newer ones. If you delete a newer one, "
    "those that it replaced can come back as current. If they are untrue too, add "
    "`delete_linked=True` to its call, which deletes them all.",
    "source",
)


def _steps(request: Request) -> list[Step]:
    copies = request.copies
    text = "Run this in Python, where `memory` is your application's Memory or MemoryClient."
    if any(copy.is_new and not copy.memory.view.person for copy in copies):
        text += " Set USER_ID to your user's id first."
    text += " These calls were tried on the library, and not on the hosted platform."
    changed = {copy.memory.id for copy in copies}
    has_replaced = any(m.status == "superseded" and m.id not in changed for m in request.held)
    is_hosted = has_replaced or any(copy.memory.view.name == PATTERNS.name for copy in copies)
    calls = "\n".join(_call(copy, request.correction) for copy in copies)
    run = Step(text, "source" if is_hosted else "ran", calls)
    return [_LINKED, run] if has_replaced and not all(copy.text for copy in copies) else [run]


def _call(copy: Copy, correction: str | None) -> str:
    memory = copy.memory
    if copy.is_new:
        user = repr(memory.view.person) if memory.view.person else "USER_ID"
        # Otherwise a model rewords the correction, or finds nothing in it to keep.
        return f"memory.add({copy.text!r}, user_id={user}, infer=False)"
    if not copy.text:
        return f"memory.delete({memory.native_id!r})  # {memory.text!r}"
    # An edit keeps the date on which a memory expired, which would hide the correction too.
    revive = ", expiration_date=None" if not memory.may_reach and copy.text == correction else ""
    return f"memory.update({memory.native_id!r}, text={copy.text!r}{revive})  # was {memory.text!r}"


FIXING = Fixing(
    syntax=None,
    steps=_steps,
    generated={PATTERNS.name: "The platform infers these, and can infer one again."},
    caution="Mem0's history keeps the old text, though no search returns it.",
)
