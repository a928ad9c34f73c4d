"""Runs a scenario: on rebuilt sessions, on real software, or on recorded replies."""
