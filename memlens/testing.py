"""The contract test."""
