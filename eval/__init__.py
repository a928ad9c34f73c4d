"""Replays a correction against memory and fresh-session answers. See docs/scenarios.md."""

from . import second_opinion, suite
from .answering.answer_files import blank_answers, read_answers, read_answers_file
from .answering.answerers import (
    ANSWERERS,
    SERVERS,
    Answerer,
    Turn,
    make_answerer,
    remove_remote,
    settings_of,
    targets,
    usual_address,
)
from .answering.cache import SUITE, AnswerCache
from .answering.endpoints import TIMEOUT_SECONDS
from .answering.sessions import ARMS, Arm
from .drafting.drafts import (
    correction_of,
    draft_scenario,
    recorded_corrections,
    said_instead,
    scenario_from,
    suggest_probes,
)
from .drafting.library import Offer, offers, save_scenario, saved_scenarios
from .grader import Grade, Grading, grade_answer
from .memory.apply import home_of
from .memory.approved import Rewrite, approved_rewrites
from .memory.check import check_memory
from .memory.doubts import doubts_in_words
from .memory.outcome import MemoryCheck
from .memory.settling import (
    decisions_mark,
    forget_decisions,
    settle_copies,
    settle_files,
    settle_places,
    settle_the_rest,
    with_decisions,
)
from .results import wording
from .results.files import FORMATS
from .results.probes import Answer, Opinion, ProbeResult, planned_sessions
from .results.regrading import (
    GRADES,
    add_second_opinions,
    how_to_grade,
    override,
    regrade,
    to_grade,
)
from .results.result import Earlier, Live, Pin, Result, Verdict, exit_status
from .results.runs import (
    RunSummary,
    list_runs,
    newer_runs,
    open_run,
    remove_run,
    rename_in_runs,
    runs_quoting,
    save_run,
    summary_of,
)
from .results.stages import Stage, next_steps, stages
from .running.live import live_target, refuse_unless_live, run_live, source_paths
from .running.recorded import grade_recorded
from .running.runner import run_scenario
from .running.variants import applied, as_exported, check_exports, check_ways
from .scenarios.masked import masked_scenario, masks_in
from .scenarios.naming import is_file, place_of
from .scenarios.scenario import (
    PROBE_KINDS,
    Edit,
    Probe,
    Scenario,
    ScenarioError,
    build_scenario,
    read_scenario,
    read_scenarios,
)

__all__ = [
    "ANSWERERS",
    "ARMS",
    "FORMATS",
    "GRADES",
    "PROBE_KINDS",
    "SERVERS",
    "SUITE",
    "TIMEOUT_SECONDS",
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
    "remove_remote",
    "remove_run",
    "rename_in_runs",
    "run_live",
    "run_scenario",
    "runs_quoting",
    "said_instead",
    "save_run",
    "save_scenario",
    "saved_scenarios",
    "scenario_from",
    "second_opinion",
    "settings_of",
    "settle_copies",
    "settle_files",
    "settle_places",
    "settle_the_rest",
    "source_paths",
    "stages",
    "suggest_probes",
    "suite",
    "summary_of",
    "targets",
    "to_grade",
    "usual_address",
    "with_decisions",
    "wording",
]
