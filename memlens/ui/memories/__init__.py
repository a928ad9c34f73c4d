"""The parts of the Memories page."""
