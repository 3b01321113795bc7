"""The record of a function that is defined by a formula."""

from collections.abc import Mapping
from typing import NamedTuple

LOWER_TAIL, LOG_P, LOG = "lower.tail", "log.p", "log"
FLAGS = {LOWER_TAIL: True, LOG_P: False, LOG: False}  # R's, with their defaults


class Definition(NamedTuple):
    """Its formulas are in the notation of specs, and call the first argument `x`."""

    arguments: str  # as R lists them: "q, mean=0, sd=1"
    formula: str
    upper: str = ""  # the formula where lower.tail is FALSE
    requires: str = ""  # what the arguments must meet
    # Conditions under which another formula stands instead, in order.
    edges: tuple[tuple[str, str], ...] = ()
    upper_edges: tuple[tuple[str, str], ...] = ()
    flags: tuple[str, ...] = ()
    flags_in_order: bool = True  # they may be given without their names
    # Another keyword for an argument: that argument, and its formula.
    alternatives: Mapping[str, tuple[str, str]] = {}
    # For a count's quantile: the value is the least whole `j` from here that meets the formula.
    search_from: str = ""
    vectors: int = 0  # how many of the first arguments are whole lists

    @property
    def defaults(self) -> dict[str, int | None]:
        """Each argument by its keyword, with its default if it has one."""
        parts = (argument.partition("=") for argument in self.arguments.split(", "))
        return {name: int(default) if default else None for name, _, default in parts}

    @property
    def names(self) -> tuple[str, ...]:
        """The arguments as the formulas call them."""
        return ("x", *list(self.defaults)[1:])
