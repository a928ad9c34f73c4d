"""The parts of the Provenance page."""
