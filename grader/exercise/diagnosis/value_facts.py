"""What can be proved of wrong numbers, from the answer and the key alone."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from grader.document.passage import listed
from grader.exercise.diagnosis.base import Diagnosis
from grader.exercise.diagnosis.floats import Floats
from grader.exercise.diagnosis.numerals import Numerals
from grader.exercise.parts.base import PartKey
from grader.notation.figures import show_exact

_NEAR = 0.005  # what rounding to three figures can do
_ORDINALS = ("first", "second", "third")
_MOST_SLIPPED_PLACES = 3


def _near(first: Floats | float, second: Floats | float) -> bool:
    return bool(np.allclose(first, second, rtol=_NEAR, atol=0))


def rearranged(part: PartKey, typed: Numerals) -> Diagnosis | None:
    """The right numbers, in the wrong places."""
    mine, right, columns = typed.values, np.array(part.numbers), part.shape.columns
    if len(mine) < 2 or not _near(np.sort(mine), np.sort(right)) or _near(mine, right):
        return None
    if (
        columns
        and columns == part.shape.length
        and _near(mine, right.reshape(-1, columns).T.ravel())
    ):
        return Diagnosis("transposed", "The rows and the columns have changed places.")
    return Diagnosis("wrong_order", "These are the right numbers, but in another order.")


def impossible(part: PartKey, typed: Numerals) -> Iterator[Diagnosis]:
    """What no data could make the answer."""
    mine, right = typed.values, np.array(part.numbers)
    low, high = (None, None) if part.is_interval else part.compiled.bounds
    what = "An entry" if len(mine) > 1 else "This"
    if high is not None and (mine > high).any():
        why = "a probability cannot be" if (low, high) == (0, 1) else "the parameter cannot be"
        yield Diagnosis("out_of_range", f"{what} is more than {show_exact(high)}, which {why}.")
    if low is not None and (mine < low).any():
        size = "negative" if low == 0 else f"less than {show_exact(low)}"
        yield Diagnosis("out_of_range", f"{what} is {size}, which this quantity can never be.")
    width = part.shape.columns or len(right)
    totals, sums = (x.reshape(-1, width).sum(axis=1) for x in (right, mine))
    is_distribution = width > 1 and (right >= 0).all() and np.allclose(totals, 1, atol=1e-9)
    if is_distribution and part.is_by_entry and (np.abs(sums - 1) > 2 * _NEAR).any():
        if len(sums) > 1:
            yield Diagnosis("not_normalised", "Each row must add up to 1, and not all of these do.")
        else:
            total = show_exact(float(sums[0]), 3)
            message = f"These add up to {total}, and probabilities must add up to 1."
            yield Diagnosis("not_normalised", message)


def compared(part: PartKey, typed: Numerals, wrong: NDArray[np.bool_]) -> Iterator[Diagnosis]:
    """How the answer stands to the key."""
    mine, right = typed.values, np.array(part.numbers)
    if part.is_interval:
        yield from _of_interval(mine, right)
        return
    ratios = mine[wrong] / right[wrong]
    if len(set(right[wrong])) > 1 and ratios[0] and np.allclose(ratios, ratios[0], rtol=2 * _NEAR):
        released = f"The factor is {show_exact(float(ratios[0]), 3)}."
        message = "The entries that are wrong are all off by the same factor."
        yield Diagnosis("constant_factor", message, released)
    places = np.arange(-_MOST_SLIPPED_PLACES, _MOST_SLIPPED_PLACES + 1)
    shifted = right * 10.0 ** places[:, None]
    if len(mine) == 1 and typed.margins[0] >= typed.spacings[0] / 2 and typed.fit(shifted).any():
        message = "The figures are right, but it is off by a power of ten."
        yield Diagnosis("power_of_ten", message)
    if len(mine) > 1 and not part.is_by_entry and 0 < wrong.sum() < len(mine) <= len(_ORDINALS):
        which = listed([_ORDINALS[n] for n in np.flatnonzero(wrong)])
        yield Diagnosis("wrong_parameter", f"The fault is in the {which} number alone.")
    if len(mine) == 1 and part.tolerance.is_whole and mine[0] % 1 and not right[0] % 1:
        yield Diagnosis("not_whole", "This is not a whole number, and the answer must be.")
    if len(mine) == 1 and mine[0] * right[0] < 0:
        yield Diagnosis("wrong_sign", "The sign is wrong, and so is the size.")


def _of_interval(mine: Floats, right: Floats) -> Iterator[Diagnosis]:
    if mine[0] > mine[1]:
        yield Diagnosis("wrong_order", "The lower end is above the upper one.")
    width, own = right[1] - right[0], mine[1] - mine[0]
    slack = 2 * _NEAR * width
    is_centred, is_as_wide = abs(mine.mean() - right.mean()) <= slack, abs(own - width) <= 2 * slack
    if is_centred and not is_as_wide:
        size = "wide" if own > width else "narrow"
        yield Diagnosis("wrong_width", f"The centre is right, but the interval is too {size}.")
    elif is_as_wide and not is_centred:
        yield Diagnosis("wrong_centre", "The width is right, but the centre is not.")
    elif (close := np.abs(mine - right) <= slack).sum() == 1:
        good, bad = ("lower", "upper")[:: 1 if close[0] else -1]
        yield Diagnosis("wrong_end", f"The {good} end is right, but the {bad} one is not.")
