"""The Jinja environment. Every page is one file, with its style inside and nothing to fetch."""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from grader.document.sheet import SheetPart
from grader.handout.record import part_letter
from grader.marking.kinds import answer_kind
from grader.render.documents import (
    MarkedExercise,
    choosing_guide,
    is_typeset,
    marks,
    marks_in_words,
    outcome_in_words,
    sheet_points,
    solutions_by_part,
    with_unit,
)
from grader.render.escaping import printable
from grader.render.html import page_html, page_maths

TEMPLATES = Path(__file__).parent / "templates"


def render_page(template: str, **context: object) -> str:
    """Fill in a template that extends page.html. The context must have a `title`."""
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters.update(
        html=page_html,
        inline=lambda html: Markup(html.strip().removeprefix("<p>").removesuffix("</p>")),
        marks=marks,
        marks_in_words=marks_in_words,
        letter=part_letter,
        longest=lambda part: answer_kind(part.shape.kind).longest,
        points=sheet_points,
        outcome=outcome_in_words,
        solutions=solutions_by_part,
        maths=page_maths,
        choosing_guide=choosing_guide,
        css_string=_css_string,
        with_unit=with_unit,
        once=SheetPart.rendered,
        remarks=MarkedExercise.remarks,
    )
    environment.tests.update(typeset=is_typeset)
    environment.globals.update(
        asset=cache(_asset),
        script_hash=cache(_script_hash),
    )
    return environment


def _script_hash(name: str) -> Markup:
    digest = base64.b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode()
    return Markup(f"sha256-{digest}")


def _css_string(text: str) -> Markup:
    escaped = re.sub(r"[^\w ,.:()-]", lambda found: f"\\{ord(found[0]):x} ", printable(text))
    return Markup(f'"{escaped}"')


def _asset(name: str) -> Markup:
    """A style sheet or script without comments and indents, since every page has a copy."""
    text = (TEMPLATES / name).read_text(encoding="utf-8")
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
    return Markup("\n".join(filter(None, map(str.strip, text.splitlines()))))
