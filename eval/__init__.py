"""Replays a correction against memory and fresh-session answers. See docs/scenarios.md."""

from . import suite, wording
from .answer_files import blank_answers, read_answers, read_answers_file
from .answerers import ANSWERERS, SERVERS, Answerer, Turn, make_answerer, usual_address
from .cache import SUITE, AnswerCache
from .check import MemoryCheck, check_memory
from .copies import BARE_LINE, CopyFinder
from .drafts import draft_scenario, recorded_corrections, said_instead, suggest_probes
from .grader import Grade, Grading, grade_answer
from .library import Offer, offers, save_scenario, saved_scenarios
from .live import live_target, refuse_unless_live, run_live, source_paths
from .masked import masked_scenario, masks_in
from .outcomes import Answer, ProbeResult
from .overruling import overrule_copies, ruled_out
from .recorded import grade_recorded
from .regrading import GRADES, add_second_opinions, override, regrade
from .reports import FORMATS
from .result import Earlier, Live, Pin, Result, Verdict, exit_status
from .runner import planned_sessions, run_scenario
from .runs import RunSummary, list_runs, newer_runs, open_run, remove_run, runs_quoting, save_run
from .scenario import (
    PROBE_KINDS,
    Probe,
    Scenario,
    ScenarioError,
    build_scenario,
    read_scenario,
    read_scenarios,
)
from .sessions import ARMS, Arm
from .stages import Stage, next_steps, stages
from .variants import applied, check_exports, check_ways

__all__ = [
    "ANSWERERS",
    "ARMS",
    "BARE_LINE",
    "FORMATS",
    "GRADES",
    "PROBE_KINDS",
    "SERVERS",
    "SUITE",
    "Answer",
    "AnswerCache",
    "Answerer",
    "Arm",
    "CopyFinder",
    "Earlier",
    "Grade",
    "Grading",
    "Live",
    "MemoryCheck",
    "Offer",
    "Pin",
    "Probe",
    "ProbeResult",
    "Result",
    "RunSummary",
    "Scenario",
    "ScenarioError",
    "Stage",
    "Turn",
    "Verdict",
    "add_second_opinions",
    "applied",
    "blank_answers",
    "build_scenario",
    "check_exports",
    "check_memory",
    "check_ways",
    "draft_scenario",
    "exit_status",
    "grade_answer",
    "grade_recorded",
    "list_runs",
    "live_target",
    "make_answerer",
    "masked_scenario",
    "masks_in",
    "newer_runs",
    "next_steps",
    "offers",
    "open_run",
    "override",
    "overrule_copies",
    "planned_sessions",
    "read_answers",
    "read_answers_file",
    "read_scenario",
    "read_scenarios",
    "recorded_corrections",
    "refuse_unless_live",
    "regrade",
    "remove_run",
    "ruled_out",
    "run_live",
    "run_scenario",
    "runs_quoting",
    "said_instead",
    "save_run",
    "save_scenario",
    "saved_scenarios",
    "source_paths",
    "stages",
    "suggest_probes",
    "suite",
    "usual_address",
    "wording",
]
