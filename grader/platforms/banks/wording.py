"""The wording of a bank's questions and solutions, as HTML that needs no style sheet."""

import hashlib
from collections.abc import Sequence
from html import escape
from xml.etree.ElementTree import fromstring, tostring

from grader.document.attachments import MEDIA_TYPES, Attachment
from grader.document.passage import Passage
from grader.platforms.banks.bank import BankPart, BankVariant
from grader.render.documents import marks_in_words
from grader.render.html import html_fragment


class Fragments:
    """Writes HTML, and collects its plots, pictures and data as files under `folder`."""

    def __init__(self, folder: str, *, tex: bool) -> None:
        self.files: dict[str, bytes] = {}
        self._folder = folder
        self._tex = tex

    def html(self, passage: Passage) -> str:
        return html_fragment(passage, self._address, tex=self._tex, attach=self._attach)

    def prompt(self, part: BankPart) -> str:
        erratum = f"<p><strong>Correction:</strong> {escape(part.erratum)}</p>"
        return self.html(part.sheet.prompt) + (erratum if part.erratum else "")

    def part(self, part: BankPart) -> str:
        """The part's heading and prompt, and how to answer it here."""
        worth = marks_in_words(part.sheet.points)
        heading = _heading(part, worth if part.marked else "Not marked here: work it on paper.")
        guide = f"<p><em>{escape(part.guide)}</em></p>" if part.guide else ""
        return heading + self.prompt(part) + guide

    def earlier(self, variant: BankVariant, index: int, elsewhere: Sequence[str] = ()) -> str:
        """A prompt may lean on those before it, so all but those `elsewhere` are repeated."""
        earlier = ""
        for before in variant.parts[:index]:
            label = f"<strong>({before.letter})</strong>"
            if before.letter in elsewhere:
                earlier += f"<p>{label} See its own question.</p>"
            else:
                earlier += f"<p>{label}</p>{self.prompt(before)}"
        summary = "<summary>Earlier parts, for reference</summary>"
        reminder = variant.parts[index].sheet.reminder
        recalled = self.html(reminder) if reminder else ""
        return earlier and f"<details>{summary}{earlier}</details>{recalled}"

    def options(self, part: BankPart) -> str:
        """A choice's options, unless its labels say it all, as yes and no do."""
        items = "".join(f"<li>{self.html(option)}</li>" for option in part.sheet.options)
        return items and f'<ol type="a">{items}</ol>'

    def steps(self, variant: BankVariant) -> list[str]:
        """The model's working, a section at a time."""
        return [
            f"<p><strong>{escape(step.title)}</strong></p>{self.html(step.body)}"
            for step in variant.steps
        ]

    def working(self, part: BankPart) -> str:
        return self.html(part.solution.working) if part.solution.working else ""

    def solution(self, variant: BankVariant, *parts: BankPart) -> str:
        """The model's working, then the answers to these parts, or to all."""
        answers = (
            answer_heading(part) + self.working(part) + self.html(part.solution.answer)
            for part in parts or variant.parts
        )
        return "\n".join([*self.steps(variant), *answers])

    def _address(self, svg: str) -> str:
        name = f"plot-{hashlib.sha256(svg.encode()).hexdigest()[:16]}.svg"
        self.files[name] = svg.encode()
        return self._folder + name

    def _attach(self, file: Attachment) -> str:
        """Every variant's data file has the same name, so each has a folder."""
        is_picture = MEDIA_TYPES[file.suffix].startswith("image/")
        name = f"picture-{file.digest}{file.suffix}" if is_picture else f"{file.digest}/{file.name}"
        self.files[name] = file.data
        return self._folder + name


def answer_heading(part: BankPart) -> str:
    scale = f", before multiplying by 10^{part.power}" if part.power else ""
    return _heading(part, f"Answer{scale}")


def blocks(html: str) -> list[str]:
    """The paragraphs, lists and tables of a fragment, between which it can be cut."""
    whole = fromstring(f"<div>{html}</div>")
    return [tostring(block, encoding="unicode", method="html") for block in whole]


def _heading(part: BankPart, remark: str) -> str:
    return f"<p><strong>({part.letter})</strong> {remark}</p>"
