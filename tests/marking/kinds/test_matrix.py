"""Matrices of numbers and of formulas, as students type them."""

import pytest

from grader import compare

NUMBERS = [[0.5, -1.5], [2, 4]]
INFORMATION = [["N/sigma^2", 0], [0, "2*N/sigma^2"]]
SYMBOLS = {"N": {"min": 1, "integer": True}, "sigma": {"min": 0}}


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "[[0.5, -1.5], [2, 4]]",
            "[[1/2,-3/2],[2,4]]",
            "((0.5, -1.5), (2, 4))",
            "[0.5 -1.5; 2 4]",
        ),
        *("{{0.5, -1.5}, {2, 4}}", "[0.5, -1.5], [2, 4]", "0.5, -1.5; 2, 4", "0.5 -1.5\n2 4"),
        *("[[0,5, -1,5], [2, 4]]", "[[ 0.5 -1.5]\n [ 2.   4. ]]", "[[ 0.5 -1.5] [ 2.   4. ]]"),
        *("array([[ 0.5, -1.5],\n       [ 2. ,  4. ]])", "np.array([[0.5, -1.5], [2, 4]])"),
        *("     [,1] [,2]\n[1,]  0.5 -1.5\n[2,]  2.0  4.0", "[,1] [,2] [1,] 0.5 -1.5 [2,] 2 4"),
        *("   x    y\nx 0.5 -1.5\ny 2.0  4.0", "matrix(c(0.5, 2, -1.5, 4), nrow=2)"),
        *("matrix(c(0.5,-1.5,2,4), 2, 2, byrow = TRUE)", "rbind(c(0.5, -1.5), c(2, 4))"),
        *("cbind(c(0.5, 2), c(-1.5, 4))", "Matrix([[1/2, -3/2], [2, 4]])"),
        r"\begin{pmatrix} \frac12 & -1.5 \\ 2 & 4 \end{pmatrix}",
        r"$\Sigma = \frac{1}{2}\begin{bmatrix} 1 & -3 \\ 4 & 8 \\ \end{bmatrix}$",
        r"\left(\begin{array}{cc} 0.5 & -1.5 \\ 2 & 4 \end{array}\right)",
        *("[[1, -3], [4, 8]]/2", "0.5*[[1, -3], [4, 8]]", "(1/2) [[1, -3], [4, 8]]"),
        *("-[[-0.5, 1.5], [-2, -4]]", "[[0.5, 2], [-1.5, 4]]^T", "inv([[0.8, 0.3], [-0.4, 0.1]])"),
        *("[[0.8, 0.3], [-0.4, 0.1]]^-1", "P = [[0.5, -1.5], [2, 4]]"),
    ],
)
def test_right(typed):
    assert compare(NUMBERS, typed, kind="matrix").verdict == "correct"


@pytest.mark.parametrize(
    "typed", ["[[0.5, 2], [-1.5, 4]]", "matrix(c(0.5, -1.5, 2, 4), 2)", "diag(0.5, 4)"]
)
def test_wrong(typed):
    assert compare(NUMBERS, typed, kind="matrix").verdict == "incorrect"


@pytest.mark.parametrize(
    "typed",
    [
        *("[0.5, -1.5, 2, 4]", "[[0.5, -1.5], [2]]", "[[0.5, -1.5], [2, 4], [0, 0]]", "5", "[[]]"),
        *("[[0.5, -1.5], [2, 4]", "[[0.5, -1.5], [2, 4]]^2", "[[0.5, -1.5], [2, 4]] + 1"),
        *("1 + 0.5[[1, -3], [4, 8]]", "[[1, -3], [4, 8]]/2*3", "not [[0.5, -1.5], [2, 4]]"),
        *("2/[[1, -3], [4, 8]]", "matrix(c(1, 2, 3), 2)", "matrix(c(1, 2, 3, 4), 0)", "diag()"),
        *("[[1, 2], [3, 4]]*[[1, 2], [3, 4]]", "inv([[1, 2], [2, 4]])", "[[1, 2], [3, 4]]/0"),
        r"\begin{vmatrix} 0.5 & -1.5 \\ 2 & 4 \end{vmatrix}",
    ],
)
def test_unreadable(typed):
    assert compare(NUMBERS, typed, kind="matrix").verdict == "invalid"


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("[[N/sigma^2, 0], [0, 2N/sigma^2]]", "correct"),
        ("I(mu, sigma) = N/σ² * [[1, 0], [0, 2]]", "correct"),
        ("diag(n/sigma**2, 2*n/sigma**2)", "correct"),
        ("[N/sigma^2 0; 0 2N/sigma^2]", "correct"),
        ("[[N, 0], [0, 2 N]]/sigma^2", "correct"),
        (r"\frac{N}{\sigma^2}\begin{pmatrix} 1 & 0 \\ 0 & 2 \end{pmatrix}", "correct"),
        ("[[N/sigma^2, 0], [0, N/sigma^2]]", "incorrect"),
        ("[[N/tau^2, 0], [0, N/sigma^2]]", "invalid"),
    ],
)
def test_formulas(typed, verdict):
    assert compare(INFORMATION, typed, kind="matrix", symbols=SYMBOLS).verdict == verdict
