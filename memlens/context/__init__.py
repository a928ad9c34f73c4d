"""What a fresh session is given, rebuilt from a snapshot by each vendor's own rules."""

from memlens.context.agents import MAIN, agents_of
from memlens.context.builder import ContextBuilder, context_builder
from memlens.context.parts import Context, Part
from memlens.context.stored import StoredInputs, stored_inputs
from memlens.prompting import Session

__all__ = [
    "MAIN",
    "Context",
    "ContextBuilder",
    "Part",
    "Session",
    "StoredInputs",
    "agents_of",
    "context_builder",
    "stored_inputs",
]
