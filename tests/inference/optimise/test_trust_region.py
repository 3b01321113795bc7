import numpy as np
from scipy.optimize import rosen, rosen_der, rosen_hess

from grader.inference.optimise.trust_region import minimise


def test_every_start_reaches_the_end_of_a_curved_valley():
    starts = np.random.default_rng(0).uniform(-3, 3, (12, 2))

    def cost(which, moves):
        points = starts[which] + moves
        return tuple(np.array([*map(part, points)]) for part in (rosen, rosen_der, rosen_hess))

    assert np.allclose(starts + minimise(cost, *starts.shape, flat=1e-10), 1)


def test_a_start_with_no_value_stays_and_does_not_stop_the_others():
    starts = np.array([[-1.0], [40.0], [0.01]])

    def cost(which, moves):
        x = starts[which] + moves
        return (x - np.log(x))[:, 0], 1 - 1 / x, 1 / x[:, None] ** 2

    with np.errstate(all="ignore"):
        ends = starts + minimise(cost, *starts.shape, flat=1e-10)
    assert np.allclose(ends.ravel(), [-1, 1, 1])
