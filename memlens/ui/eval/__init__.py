"""The parts of the Eval page.

`correct` frames the five steps of a correction, and `state` holds how far it has got. The `ask_…`
modules are the three ways to get answers in step 5.
"""
