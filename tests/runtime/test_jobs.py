import threading

import pytest

from memlens.errors import MemlensError
from memlens.runtime.jobs import Cancelled, Job


def held(started, release, value=None):
    def work(progress):
        progress("Halfway", 0.5)
        started.set()
        release.wait(30)
        progress("Nearly", 0.9)
        return value

    return work


def test_a_job_says_where_it_is_and_gives_its_outcome():
    started, release = threading.Event(), threading.Event()
    job = Job(held(started, release, 7))
    assert started.wait(30)
    assert (job.position, job.has_ended()) == (("Halfway", 0.5), False)
    release.set()
    assert job.outcome() == 7


def test_cancelling_stops_a_job_and_those_that_wait_for_it():
    started, release = threading.Event(), threading.Event()
    first = Job(held(started, release))
    second = Job(lambda progress: progress("Second", 0), after=first)
    assert started.wait(30)
    second.cancel()
    release.set()
    for job in (first, second):
        with pytest.raises(Cancelled):
            job.outcome()


def test_queued_jobs_run_in_turn_even_after_a_failure():
    order, release = [], threading.Event()

    def fail(_):
        release.wait(30)
        order.append("first")
        raise MemlensError("No.")

    first = Job(fail)
    second = Job(lambda _: order.append("second"), after=first)
    assert not second.has_ended(wait=0.2)
    release.set()
    second.outcome()
    assert order == ["first", "second"]
    with pytest.raises(MemlensError):
        first.outcome()
