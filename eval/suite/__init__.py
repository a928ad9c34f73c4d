"""Corrections with planted faults, on several layouts. See docs/contributing/measuring.md."""

from .cases import FAULTS, Case, Fault, blueprints, cases, chosen_cases
from .report import Cell, Outcome, Report, last_report, save_report
from .running import run_case, run_suite

__all__ = [
    "FAULTS",
    "Case",
    "Cell",
    "Fault",
    "Outcome",
    "Report",
    "blueprints",
    "cases",
    "chosen_cases",
    "last_report",
    "run_case",
    "run_suite",
    "save_report",
]
