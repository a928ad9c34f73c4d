"""Drafts scenarios and their questions, and keeps those that the person saves."""
