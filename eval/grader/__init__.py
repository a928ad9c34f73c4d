"""Judges an answer by what it asserts. See docs/grading.md."""

from .grading import Grade, Grading, grade_answer

__all__ = ["Grade", "Grading", "grade_answer"]
