import threading
import time

import pytest

from mixlda_core import InputError
from mixlda_core.runs.queue import Queue
from mixlda_core.runs.run import Run

LONG = 60


class Counter:
    def __init__(self, planned, each_step=lambda: None):
        self.steps_done, self.steps_planned, self.each_step = 0, planned, each_step

    def step(self):
        self.each_step()
        self.steps_done += 1


def counting(counter):
    def work(run):
        run.drive(counter, "Sweep")
        return counter.steps_done

    return work


def until(condition):
    deadline = time.monotonic() + LONG
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_a_paused_run_takes_single_steps_and_goes_on():
    counter = Counter(50)
    run = Run(counting(counter), Queue(1), paused=True)
    assert run.settle(LONG) and counter.steps_done == 0
    run.step()
    run.step()
    assert run.settle(LONG) and run.active and counter.steps_done == 2
    run.resume()
    assert run.settle(LONG) and not run.active and run.outcome == 50


@pytest.mark.parametrize(("steps", "outcome"), [(0, None), (3, 3)])
def test_stopping_keeps_the_steps_done(steps, outcome):
    run = Run(counting(Counter(50)), Queue(1), paused=True)
    for _ in range(steps):
        run.step()
    run.settle(LONG)
    run.stop()
    assert run.settle(LONG) and (run.outcome, run.error, run.active) == (outcome, "", False)


def test_a_slow_pace_holds_steps_back_but_not_the_queue():
    queue, counter = Queue(1), Counter(50)
    slow = Run(counting(counter), queue, pace=1e-4)
    until(lambda: counter.steps_done)
    other = Run(counting(Counter(5)), queue)
    assert other.settle(LONG) and other.outcome == 5 and counter.steps_done == 1
    slow.set_pace(None)
    assert slow.settle(LONG) and slow.outcome == 50


def test_runs_wait_in_order_and_know_their_place():
    queue, go, order = Queue(1), threading.Event(), []
    runs = [Run(lambda _: (order.append("first"), go.wait()), queue)]
    until(lambda: order)
    for place, name in enumerate(["second", "cancelled", "third"], 1):
        runs.append(Run(lambda _, name=name: order.append(name), queue))
        until(lambda place=place: runs[-1].place == place)
    runs[2].stop()
    until(lambda: runs[3].place == 2)
    go.set()
    assert all(run.settle(LONG) for run in runs) and order == ["first", "second", "third"]


def test_a_long_run_makes_way_for_a_short_one():
    queue, counter = Queue(1, turn_seconds=0), Counter(10**9, lambda: time.sleep(0.001))
    endless = Run(counting(counter), queue)
    until(lambda: counter.steps_done)
    short = Run(counting(Counter(5)), queue)
    assert short.settle(LONG) and short.outcome == 5 and endless.active
    endless.stop()


@pytest.mark.parametrize(
    ("error", "told"),
    [(InputError("Ask for fewer."), "Ask for fewer."), (MemoryError(), "memory"), (KeyError("x"), "KeyError")],
)
def test_an_error_inside_a_run_is_told_and_frees_the_queue(error, told):
    def fail():
        raise error

    queue = Queue(1)
    failed, next_run = Run(counting(Counter(5, fail)), queue), Run(counting(Counter(5)), queue)
    assert failed.settle(LONG) and told in failed.error and failed.outcome is None
    assert next_run.settle(LONG) and next_run.outcome == 5
