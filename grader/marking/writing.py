"""An answer of any kind as text, in the form in which that kind is typed."""

import re
from collections.abc import Callable

from grader.marking.shape import Kind
from grader.notation.print.latex import latex
from grader.notation.print.text import plain
from grader.notation.tree import Items, Label, Node, Table

_BARE_LABEL = re.compile(r"(?!inf$)[^\W\d_][\w']*|</?\w+>")


def label_text(label: str) -> str:
    """The label, in quotes where it could be taken for something else."""
    return label if _BARE_LABEL.fullmatch(label) else plain(Label(label))


def answer_plain(kind: Kind, tree: Node) -> str:
    if isinstance(tree, Table):
        rows = (
            f"{label if label.isalnum() else label_text(label)}: {plain(value)}"
            for label, value in tree.rows
        )
        return ", ".join(rows)
    if kind is Kind.SET and isinstance(tree, Items):
        return f"{{{_members(tree, _plain_member)}}}"
    if kind is Kind.CHOICE and isinstance(tree, Items):
        return ", ".join(item.text for item in tree.items if isinstance(item, Label)) or "none"
    return plain(tree)


def answer_latex(kind: Kind, tree: Node) -> str:
    if kind is Kind.SET and isinstance(tree, Items):
        return rf"\left\{{{_members(tree, latex)}\right\}}"
    if kind is Kind.CHOICE:
        return latex(Label(answer_plain(kind, tree)))
    return latex(tree)


def _plain_member(member: Node) -> str:
    return label_text(member.text) if isinstance(member, Label) else plain(member)


def _members(members: Items, write: Callable[[Node], str]) -> str:
    return ", ".join(
        f"({_members(member, write)})" if isinstance(member, Items) else write(member)
        for member in members.items
    )
