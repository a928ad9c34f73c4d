"""Correcting a memory, step by step. See docs/correcting.md."""
