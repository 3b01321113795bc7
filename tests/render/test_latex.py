from grader.render.latex import solution_latex
from tests.render import samples


def test_latex_document():
    sheet = samples.sheet()
    document = solution_latex(r"50% of \input{x}", samples.solution(), sheet.text, sheet.parts)
    assert "Work it out.\n\ntrout\n\n\\textbf{Answer:} 11.987" in document
    assert r"\section*{50\% of \textbackslash{}input\{x\}}" in document
    assert r"You caught \(N = 24\) \emph{trout}." in document
    assert r"{}20 & 255 \\" in document
    assert document.count(r"\begin{axis}") == 2
    assert document.endswith("\\end{document}\n")
