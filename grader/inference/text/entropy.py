"""Entropy, cross-entropy, divergence and mutual information, of probabilities or of counts."""

from flint import arb, fmpq

from grader.errors import ExerciseError
from grader.inference.text import language
from grader.inference.text.arguments import as_amount, as_real
from grader.inference.text.counts import entries
from grader.notation.evaluate import arithmetic
from grader.notation.values import Real, Value, members

_ROUNDING = fmpq(1, 1000)


def _shares(value: Value) -> list[Real]:
    """Probabilities as they are, and counts as shares of their total."""
    amounts = [as_amount(entry) for entry in entries(value)]
    total = arithmetic.total(amounts)
    if total > 0 and all(arithmetic.whole(amount) is not None for amount in amounts):
        return [arithmetic.divide(amount, total) for amount in amounts]
    if not arithmetic.absolute(total - 1) <= _ROUNDING:
        cause = "These are neither counts nor probabilities that add up to 1."
        raise ExerciseError(cause, "Divide them by their sum.")
    return amounts


def _side_by_side(p: Value, q: Value) -> list[tuple[Real, Real]]:
    """Tables are matched by label, and a label that one lacks has probability 0 there."""
    if isinstance(p, dict) and isinstance(q, dict):
        other = dict(zip(q, _shares(q), strict=True))
        return [(share, other.get(label, 0)) for label, share in zip(p, _shares(p), strict=True)]
    first, second = _shares(p), _shares(q)
    if len(first) != len(second):
        cause = f"One distribution has {len(first)} outcomes and the other has {len(second)}."
        raise ExerciseError(cause, "Give both for the same outcomes.")
    return list(zip(first, second, strict=True))


def _expected_log(ratios: list[tuple[Real, Real, Real]], base: Value) -> Real:
    """Σ weight·log(top/bottom), where a term of weight 0 is 0."""
    if not (unit := as_real(base)) > 1:
        raise ExerciseError("A logarithm's base must be above 1.", "Use base=2 or base=e.")
    kept = [ratio for ratio in ratios if ratio[0] != 0]
    if any(bottom == 0 for _, _, bottom in kept):
        return arb.pos_inf()

    def log(x: Real) -> Real:
        if isinstance(unit, int):  # Then log2(8) is exactly 3.
            return arithmetic.logarithm(unit, x)
        return arithmetic.ln(x) / arb(unit).log()

    return arithmetic.total([p * log(arithmetic.divide(top, bottom)) for p, top, bottom in kept])


def entropy(p: Value, base: Value = 2) -> Real:
    return _expected_log([(share, 1, share) for share in _shares(p)], base)


def kl_divergence(p: Value, q: Value, base: Value = 2) -> Real:
    """D(p ‖ q), the mean under p of log(p/q)."""
    return _expected_log([(a, a, b) for a, b in _side_by_side(p, q)], base)


def cross_entropy(
    p: Value,
    q: Value,
    n: Value = 2,
    k: Value = 0,
    vocabulary: Value | None = None,
    spread: Value = 1,
    base: Value = 2,
    **smoothing: Value,
) -> Real:
    """The mean under p of −log q; or, for a corpus and a test text, that of the n-gram model."""
    if not (_is_distribution(p) or _is_distribution(q)):
        bits = language.cross_entropy(p, q, n, k, vocabulary, spread, **smoothing)
        return bits if base == 2 else arithmetic.multiply(bits, _expected_log([(1, 2, 1)], base))
    if (n, k, vocabulary, smoothing) != (2, 0, None, {}):
        raise ExerciseError(
            "Of two distributions, cross_entropy takes only base=…", "Remove the rest."
        )
    return _expected_log([(a, 1, b) for a, b in _side_by_side(p, q)], base)


def _is_distribution(value: Value) -> bool:
    """A list of whole numbers is a text whose words are numbers."""
    parts = members(value)
    return isinstance(value, dict) or any(isinstance(part, fmpq | arb) for part in parts)


def mutual_information(joint: Value, base: Value = 2) -> Real:
    """Of a two-way table, or a list of rows."""
    rows = [entries(row) for row in entries(joint)]
    if len(set(map(len, rows))) != 1:
        raise ExerciseError("These rows differ in length.", "Give a full two-way table.")
    width, cells = len(rows[0]), _shares(tuple(cell for row in rows for cell in row))
    down = [arithmetic.total(cells[k : k + width]) for k in range(0, len(cells), width)]
    across = [arithmetic.total(cells[k::width]) for k in range(width)]
    ratios = [(p, p, down[k // width] * across[k % width]) for k, p in enumerate(cells)]
    return _expected_log(ratios, base)
