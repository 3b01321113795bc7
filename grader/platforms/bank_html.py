"""The wording of a bank's questions and solutions, as HTML that needs no style sheet."""

import hashlib
from html import escape

from grader.document.passage import Passage
from grader.platforms.bank import BankPart, BankVariant
from grader.render.documents import marks_in_words
from grader.render.html import html_fragment


class Fragments:
    """Writes HTML, and collects the plots in it as files to be found under `folder`."""

    def __init__(self, folder: str, *, tex: bool) -> None:
        self.images: dict[str, str] = {}
        self._folder = folder
        self._tex = tex

    def html(self, passage: Passage) -> str:
        return html_fragment(passage, self._address, tex=self._tex)

    def prompt(self, part: BankPart) -> str:
        erratum = f"<p><strong>Correction:</strong> {escape(part.erratum)}</p>"
        return self.html(part.sheet.prompt) + (erratum if part.erratum else "")

    def part(self, part: BankPart) -> str:
        """The part's heading and prompt, and how to answer it here."""
        worth = marks_in_words(part.sheet.points)
        heading = _heading(part, worth if part.marked else "Not marked here: work it on paper.")
        guide = f"<p><em>{escape(part.guide)}</em></p>" if part.guide else ""
        return heading + self.prompt(part) + guide

    def options(self, part: BankPart) -> str:
        """A choice's options, unless its labels say it all, as yes and no do."""
        items = "".join(f"<li>{self.html(option)}</li>" for option in part.sheet.options)
        return items and f'<ol type="a">{items}</ol>'

    def solution(self, variant: BankVariant, *parts: BankPart) -> str:
        """The model's working, then the answers to these parts, or to all."""
        pieces = [
            f"<p><strong>{escape(step.title)}</strong></p>{self.html(step.body)}"
            for step in variant.steps
        ]
        for part in parts or variant.parts:
            working = self.html(part.solution.working) if part.solution.working else ""
            scale = f", before multiplying by 10^{part.power}" if part.power else ""
            pieces += [_heading(part, f"Answer{scale}"), working + self.html(part.solution.answer)]
        return "\n".join(pieces)

    def _address(self, svg: str) -> str:
        name = f"plot-{hashlib.sha256(svg.encode()).hexdigest()[:16]}.svg"
        self.images[name] = svg
        return self._folder + name


def _heading(part: BankPart, remark: str) -> str:
    return f"<p><strong>({part.letter})</strong> {remark}</p>"
