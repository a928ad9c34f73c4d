"""Turns paths, uploads, pastes and pulls into snapshots."""
