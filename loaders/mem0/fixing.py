"""The calls that correct Mem0, which are the same in the library and the platform's client."""

from memlens.vendor.fixing import Copy, Fixing, Request, Step

from .layout import PATTERNS


def _steps(request: Request) -> list[Step]:
    text = "Run this in Python, where `memory` is your application's Memory or MemoryClient."
    return [Step(text, "ran", "\n".join(map(_call, request.copies)))]


def _call(copy: Copy) -> str:
    memory = copy.memory
    if copy.is_new:
        return f"memory.add({copy.text!r}, user_id={memory.view.person or 'USER_ID'!r})"
    if copy.text:
        return f"memory.update({memory.native_id!r}, {copy.text!r})  # was {memory.text!r}"
    return f"memory.delete({memory.native_id!r})  # {memory.text!r}"


FIXING = Fixing(
    syntax=None,
    steps=_steps,
    generated={PATTERNS.name: "The platform infers these, and can infer one again."},
    caution="Mem0's history keeps the old text, though no search returns it.",
)
