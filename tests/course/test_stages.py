"""Students go through each stage together, and nothing shows it."""

import pytest

from grader.course.stages import in_step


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
