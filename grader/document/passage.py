"""Prose, maths, tables and plots, in the one form that every output is rendered from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from grader.document.attachments import Attachment, DataFile, Picture
from grader.notation.print.latex import latex, latex_with
from grader.notation.tree import Node

SLOT = re.compile("\ue000([0-9]+)\ue001")


def slot(index: int) -> str:
    """The mark in a passage's source that stands for its value number `index`."""
    return f"\ue000{index}\ue001"


@dataclass(frozen=True, slots=True, init=False)
class Maths:
    """A formula as a passage's value. It is held as LaTeX, in which 0.50 differs from 0.5."""

    tex: str

    def __init__(self, tree: Node, symbol: Callable[[Node], str | None] | None = None) -> None:
        object.__setattr__(self, "tex", latex_with(tree, symbol) if symbol else latex(tree))


@dataclass(frozen=True, slots=True)
class DataTable:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    caption: str = ""


@dataclass(frozen=True, slots=True)
class Series:
    """One layer of a plot. Lines and bands run left to right; a `rule` is a vertical line."""

    style: Literal["points", "line", "band", "bars", "rule"]
    x: tuple[float, ...]
    y: tuple[float, ...] = ()
    upper: tuple[float, ...] = ()  # a band runs from y to upper
    label: str = ""
    names: tuple[str, ...] = ()  # of the points, written beside them


@dataclass(frozen=True, slots=True)
class Plot:
    series: tuple[Series, ...]
    x_label: str
    y_label: str
    description: str  # the text alternative
    title: str = ""
    categories: tuple[str, ...] = ()  # names for x = 0, 1, 2, …


Shown: TypeAlias = str | Maths | DataTable | Plot | Picture | DataFile


@dataclass(frozen=True, slots=True)
class Passage:
    """Markdown with `$LaTeX$` and slots, and the values that fill the slots.

    Students share the source, so it is converted once. A value is never read as markup.
    Text and maths may fill a slot inside `$…$` too.
    """

    source: str
    values: tuple[Shown, ...] = ()

    @property
    def pictures(self) -> list[Attachment]:
        return [value.file for value in self.values if isinstance(value, Picture)]


def literal(value: Shown) -> Passage:
    """A passage that shows one value and nothing else."""
    return Passage(slot(0), (value,))


def joined(passages: Iterable[Passage], separator: str = "\n\n") -> Passage:
    """Several passages as one."""
    sources: list[str] = []
    values: list[Shown] = []
    for passage in passages:
        sources.append(_renumbered(passage.source, len(values)))
        values += passage.values
    return Passage(separator.join(sources), tuple(values))


def _renumbered(source: str, offset: int) -> str:
    return SLOT.sub(lambda mark: slot(int(mark[1]) + offset), source)


def maths(tree: Node) -> str:
    return f"${latex(tree)}$"


def listed(items: list[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)
