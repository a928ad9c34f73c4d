"""Judges an answer by what it asserts. See docs/scenarios.md."""

from .by_reader import Grade
from .grading import Grading, grade_answer

__all__ = ["Grade", "Grading", "grade_answer"]
