"""The frame that every page shares: one file, with its style inside and nothing to fetch."""

import base64
import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from grader.document.passage import Passage, Shown, literal
from grader.render.documents import (
    marks,
    marks_in_words,
    part_letter,
    sheet_points,
    solutions_by_part,
)
from grader.render.html import page_html
from grader.render.maths import printable

TEMPLATES = Path(__file__).parent / "templates"


def render_page(template: str, **context: object) -> str:
    """Fill in a template that extends page.html. The context must have a `title`."""
    return _template(template).render(context)


@cache
def _template(name: str) -> Template:
    template = _environment().get_template(name)
    # Jinja copies these for every page, which is slow while they are a chain of mappings.
    template.globals = dict(template.globals)
    return template


@cache
def macro(name: str) -> Callable[..., Markup]:
    """A macro of pieces.html."""
    found: Callable[..., Markup] = getattr(_environment().get_template("pieces.html").module, name)
    return found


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
        html=_html,
        marks=marks,
        marks_in_words=marks_in_words,
        letter=part_letter,
        points=sheet_points,
    )
    script = _asset("sheet.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    environment.globals.update(
        asset=_asset,
        solutions=solutions_by_part,
        script_hash=Markup(f"sha256-{digest}"),
    )
    return environment


def _html(shown: Passage | Shown) -> Markup:
    return page_html(shown if isinstance(shown, Passage) else literal(shown))


@cache
def _asset(name: str) -> Markup:
    """A style sheet or script without comments and indents, since every page has a copy."""
    text = (TEMPLATES / name).read_text(encoding="utf-8")
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
    return Markup("\n".join(filter(None, map(str.strip, text.splitlines()))))
