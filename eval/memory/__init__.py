"""Checks what is left of an old claim in memory, without asking a model."""
