"""Tidying standing memory: proposals from the findings, their plan, and a check of the result."""
