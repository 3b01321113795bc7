"""Operation budgets."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.notation.budget import OverBudgetError, operation_budget, spend_operations
from grader.notation.evaluate.exact import evaluate
from grader.notation.parse.reader import read_formula


def test_centring_a_vector_takes_linear_work_from_a_shared_total():
    tree, values = read_formula("sum((x_i - mean(x))^2)"), {"x": tuple(range(1000))}
    with operation_budget(15_000):
        assert evaluate(tree, values) == 83_333_250
        with pytest.raises(OverBudgetError):
            evaluate(tree, values)


def test_an_inner_budget_also_spends_the_outer():
    with operation_budget(10), operation_budget(100), pytest.raises(OverBudgetError):
        spend_operations(11)


def test_a_budget_is_not_spent_by_another_thread():
    with operation_budget(10), ThreadPoolExecutor(1) as pool:
        pool.submit(spend_operations, 1000).result()
        spend_operations(10)
        with pytest.raises(OverBudgetError):
            spend_operations(1)
