"""The parts of the Eval page."""
