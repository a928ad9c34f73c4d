"""Replays a correction against memory and fresh-session answers. See docs/scenarios.md."""

from . import judging, suite, wording
from .answer_files import blank_answers, read_answers, read_answers_file
from .answerers import ANSWERERS, SERVERS, Answerer, Turn, make_answerer, settings_of, usual_address
from .apply import home_of
from .approved import Rewrite, approved_rewrites
from .cache import SUITE, AnswerCache
from .check import check_memory
from .doubts import doubts_in_words
from .drafts import (
    correction_of,
    draft_scenario,
    recorded_corrections,
    said_instead,
    scenario_from,
    suggest_probes,
)
from .grader import Grade, Grading, grade_answer
from .library import Offer, offers, save_scenario, saved_scenarios
from .live import live_target, refuse_unless_live, run_live, source_paths
from .masked import masked_scenario, masks_in
from .memory_check import MemoryCheck
from .naming import is_file, place_of
from .opinion import Opinion
from .outcomes import Answer, ProbeResult
from .recorded import grade_recorded
from .regrading import GRADES, add_second_opinions, how_to_grade, override, regrade, to_grade
from .reports import FORMATS
from .result import Earlier, Live, Pin, Result, Verdict, exit_status
from .runner import planned_sessions, run_scenario
from .runs import RunSummary, list_runs, newer_runs, open_run, remove_run, runs_quoting, save_run
from .scenario import (
    PROBE_KINDS,
    Edit,
    Probe,
    Scenario,
    ScenarioError,
    build_scenario,
    read_scenario,
    read_scenarios,
)
from .sessions import ARMS, Arm
from .settling import (
    decisions_mark,
    forget_decisions,
    settle_copies,
    settle_files,
    settle_places,
    settle_the_rest,
    with_decisions,
)
from .stages import Stage, next_steps, stages
from .variants import applied, as_exported, check_exports, check_ways

__all__ = [
    "ANSWERERS",
    "ARMS",
    "FORMATS",
    "GRADES",
    "PROBE_KINDS",
    "SERVERS",
    "SUITE",
    "Answer",
    "AnswerCache",
    "Answerer",
    "Arm",
    "Earlier",
    "Edit",
    "Grade",
    "Grading",
    "Live",
    "MemoryCheck",
    "Offer",
    "Opinion",
    "Pin",
    "Probe",
    "ProbeResult",
    "Result",
    "Rewrite",
    "RunSummary",
    "Scenario",
    "ScenarioError",
    "Stage",
    "Turn",
    "Verdict",
    "add_second_opinions",
    "applied",
    "approved_rewrites",
    "as_exported",
    "blank_answers",
    "build_scenario",
    "check_exports",
    "check_memory",
    "check_ways",
    "correction_of",
    "decisions_mark",
    "doubts_in_words",
    "draft_scenario",
    "exit_status",
    "forget_decisions",
    "grade_answer",
    "grade_recorded",
    "home_of",
    "how_to_grade",
    "is_file",
    "judging",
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
    "place_of",
    "planned_sessions",
    "read_answers",
    "read_answers_file",
    "read_scenario",
    "read_scenarios",
    "recorded_corrections",
    "refuse_unless_live",
    "regrade",
    "remove_run",
    "run_live",
    "run_scenario",
    "runs_quoting",
    "said_instead",
    "save_run",
    "save_scenario",
    "saved_scenarios",
    "scenario_from",
    "settings_of",
    "settle_copies",
    "settle_files",
    "settle_places",
    "settle_the_rest",
    "source_paths",
    "stages",
    "suggest_probes",
    "suite",
    "to_grade",
    "usual_address",
    "with_decisions",
    "wording",
]
