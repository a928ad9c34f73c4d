"""Trains the reader. It needs the `train` extra, and is no part of an installed copy."""
