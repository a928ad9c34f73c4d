"""How memory changed: over time, between two snapshots, and by loss."""
