"""Students go through each stage together, and nothing shows it."""

import pytest

from grader.notation.steps import StepsExhausted, shared_steps, spend_steps
from grader.stages import REGROUP, in_step, within


def squared(number):
    for _ in range(number % 4):
        yield
    return number**2


def test_results_keep_the_order_of_the_tasks():
    assert list(in_step(squared, range(300))) == [number**2 for number in range(300)]


def test_the_fault_raised_is_that_of_the_first_task_to_have_one():
    def work(number):
        if number == 22:
            raise ValueError("a later student, at the first stage")
        yield from squared(number)
        if number == 19:
            raise ValueError("an earlier student, at the last stage")

    with pytest.raises(ValueError, match="earlier"):
        list(in_step(work, range(30)))


def test_those_who_finish_a_stage_early_wait_for_the_rest():
    seen = []

    def work(number):
        yield from squared(number)
        seen.append(("before", number))
        yield REGROUP
        seen.append(("after", number))

    list(in_step(work, range(7)))
    assert [when for when, number in seen if number >= 3] == ["before"] * 4 + ["after"] * 4


def test_each_student_has_their_own_limit_on_steps():
    def spending(stages):
        for _ in range(stages):
            spend_steps(10)
            yield
        return stages

    def work(stages):
        return within(shared_steps(30), spending(stages))

    assert list(in_step(work, [3] * 20)) == [3] * 20
    with pytest.raises(StepsExhausted):
        list(in_step(work, [3, 3, 4]))
