"""The working precision under threads."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from flint import arb, ctx

from grader.notation.evaluate.exact import evaluate
from grader.notation.parse.reader import read_formula
from grader.notation.precision import precision, thread_safe

LOGS = read_formula("sum(ln(k), k=1..300)")


def logs():
    return sum(arb(k).log() for k in range(1, 300))


def job(number):
    """A ball's middle and radius, from one of three ways that each have their own precision."""
    ways = [lambda: evaluate(LOGS), thread_safe(logs), precision(20 + number)(logs)]
    ball = ways[number % 3]()
    return ball.mid().fmpq(), ball.rad().fmpq()


@pytest.fixture
def frequent_switches():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(before)


def test_threads_give_exactly_the_serial_results(frequent_switches):
    before, serial = ctx.prec, list(map(job, range(120)))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(job, range(120))) == serial
    assert ctx.prec == before


def test_the_precision_comes_back_after_an_error():
    with precision(100):
        with pytest.raises(ZeroDivisionError), precision(500):
            raise ZeroDivisionError
        assert ctx.prec == 100
