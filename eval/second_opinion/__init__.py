"""A model of the person's own, as a judge. See docs/answerers.md."""

from .conflicts import Conflict, Conflicts
from .copies import Copies, Ruling
from .grades import Grades
from .inquiry import Inquiry, Report
from .questions import Questions

__all__ = ["Conflict", "Conflicts", "Copies", "Grades", "Inquiry", "Questions", "Report", "Ruling"]
