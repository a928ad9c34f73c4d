"""Judgement by small local models. Without them, analysis falls back on `memlens.language`."""
