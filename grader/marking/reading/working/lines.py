"""Read each line of a derivation as statements: chains of formulas, with what they are called."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, product
from typing import Any

from grader.marking.reading.chains import LINKS
from grader.marking.reading.spans import Separator, Span
from grader.marking.reading.working.labels import (
    StageHeading,
    heading_of,
    heading_within,
    is_guessed,
    is_negated,
    role_in_words,
)
from grader.marking.reading.working.prose import (
    FORMULA,
    ProseReader,
    Stretch,
    hat_remover,
    joined_lines,
)
from grader.marking.reading.working.statements import ChainLink, Role, Statement, WorkingLine
from grader.notation.characters import GREEK_LETTER
from grader.notation.defined.table import DENSITIES
from grader.notation.edit import free_entries, free_names, node_count, nodes, substitute
from grader.notation.parse.ambiguity import AmbiguityError, all_readings
from grader.notation.parse.reader import read
from grader.notation.parse.tex import AnswerScanner
from grader.notation.parse.vocabulary import Vocabulary
from grader.notation.problems import NotationError, Reason, too_large
from grader.notation.tree import Call, Entry, Name, Node

MOST_LINES = 60
MOST_FORMULAS = 150
_MOST_NAMES = 15  # of the student's own
_LONGEST_LINE = 1000
_MOST_EFFORT = 14_000  # characters, each counted once for every way in which it is read
_LARGEST_TREE = 600  # nodes, once the student's own names have been put in

_ORDER = Separator(r"<(?!- )=?|>=?|[≤≥≠∈]| !=|\\(?:[lg]eq?|neq?|lt|gt|in)(?![a-z])")
_SIGN_CLAIM = re.compile(r"\s*(?:(<|≤|\\l)|>|≥|\\g)[=a-z]*\s*0\s*")
_PLUS_MINUS = re.compile(r"±|\\pm(?![a-z])|\+/-|\+-(?=\s)")
_PROPORTIONAL = re.compile(r"∝|\\propto")
_DISTRIBUTED = re.compile(r"\s[~∼]\s*[\\A-Za-z]|\\sim\b")
_OWN_NAME = re.compile(r"(?<![\w\\/])(?:[A-Z]{2,4}|[A-Z][a-z]{2})(?=\s*:?=)")
_LONG_RUN = re.compile(r"[A-Za-z]{9,}")
# A letter that stands for some constant: a whole term, a logarithm, a first factor or a divisor.
_LETTER = r"(const(?:ant)?|[A-Za-df-hm-z]|k)"
_SPARE = re.compile(
    rf"(?:^|[-+]|(?:ln|log)[\s(]|\)\s*/)\s*{_LETTER}\s*(?=$|[-+)])|^\(?(?:1/)?{_LETTER}(?=[\s*·)])"
)
_LEADS_TO_MENTION = re.compile(
    r"by|of|to|with|wrt|for|from|in|on|at|over|than|since|because|as|if|when|where|that|the|both"
    r"|terms?|factors?|constants?|coefficient|denominator|add\w*|subtract\w*|drop\w*|cancel\w*"
    r"|ignor\w+|mov\w+|multipl\w+|divid\w+|us\w+|expand\w*|collect\w*|out|constraint|prior"
)
_CHANGES_VALUE = re.compile(r"squared|cubed|minus|plus|times|divided|over(?! all|$)")
_CHOOSES = re.compile(r"(?i)reject|discard|negative|positive|outside|impossible|only|must|\bnot\b")
_CONNECTIVE = re.compile(
    r"so|and|or|then|hence|thus|therefore|we|it|this|which|is|be|gets?|gives?|giving|have|finally"
    r"|maybe|perhaps|could|might|try|either|guess|result"
)
_REMARK = re.compile(
    r"\b(?:would|were|if|whereas|while|compar|cf|unlike|instead|unbiased|without|versus|vs|tends)"
)
_MULTIPLIER_NAMES = ("mu", "nu", "alpha", "beta", "gamma", "eta", "kappa")


def read_lines(
    typed: str, vocabulary: Vocabulary, multipliers: Sequence[str] = ()
) -> tuple[WorkingLine, ...]:
    """A line that cannot be read says why. Raises NotationError only past a limit."""
    numbered = [(n, line) for n, line in enumerate(typed.splitlines(), 1) if line.strip()]
    if len(numbered) > MOST_LINES:
        raise _too_many_steps(f"This has more than {MOST_LINES} lines.")
    if long := [n for n, line in numbered if len(line) > _LONGEST_LINE]:
        raise _too_many_steps(f"Line {long[0]} has more than {_LONGEST_LINE:,} characters.")
    return tuple(
        _WorkingReader(vocabulary, multipliers, list(joined_lines(numbered, vocabulary))).lines()
    )


def _too_many_steps(cause: str) -> NotationError:
    return NotationError(cause, "Give just the main steps.", None, Reason.TOO_LARGE)


class _WorkingReader:
    def __init__(
        self, vocabulary: Vocabulary, multipliers: Sequence[str], lines: list[tuple[int, str, str]]
    ) -> None:
        self._given = self._vocabulary = vocabulary
        self._multipliers = frozenset(multipliers)
        without_hats = hat_remover(vocabulary.estimates)
        self._lines = lines = [(n, typed, without_hats(text)) for n, typed, text in lines]
        self._defined: dict[str, Node] = {}
        self._definitions: set[str] = set()  # the text of each
        self._last: Statement | None = None  # what a line that starts with `=` continues
        self._is_minimising = False
        self._formulas = self._effort = 0
        whole = "\n".join(text for _, _, text in lines)
        self._prose = ProseReader(vocabulary, set(_OWN_NAME.findall(whole)))
        self._rename(multipliers, whole)

    def _rename(self, multipliers: Sequence[str], whole: str) -> None:
        """A multiplier may go by another Greek letter."""

        def is_used(name: str) -> bool:
            return bool(re.search(rf"(?<![A-Za-z]){name}\b|{GREEK_LETTER.get(name, name)}", whole))

        others = (x for x in _MULTIPLIER_NAMES if x not in self._given.names and is_used(x))
        for multiplier in (name for name in multipliers if not is_used(name)):
            if other := next(others, None):
                self._define(other, Name(multiplier))

    def lines(self) -> Iterator[WorkingLine]:
        found, sentence = [], ""
        for _, _, text in self._lines:
            stretches, rest = self._prose.stretches(text, sentence)
            # Words lead into the next line only if they end this one.
            sentence = rest if text.endswith(":") or not stretches else ""
            found.append(stretches)
        # A name may be explained after it is used, as in `S/N, where S = sum(x)`.
        for is_reversed, stretch in product((False, True), chain.from_iterable(found)):
            self._take_definition(stretch, is_reversed)
        for (number, typed, text), stretches in zip(self._lines, found, strict=True):
            self._is_minimising |= is_negated(text.lstrip("- "))
            statements, problems = list[Statement](), list[str]()
            for stretch in stretches:
                try:
                    statements += self._statements(stretch, stretch.text == text.strip(" .,"))
                except NotationError as error:
                    self._require_short()
                    self._last = None
                    is_alone = len(stretches) == 1 and not (stretch.before or stretch.after)
                    if "=" in stretch.text or (is_alone and re.search(r"[+*/^(]", stretch.text)):
                        problems.append(f"{error.cause} {error.fix}".strip())
            problem, chooses = "".join(problems[:1]), bool(_CHOOSES.search(text))
            yield WorkingLine(number, typed.strip(), tuple(statements), problem, chooses)

    def _take_definition(self, stretch: Stretch, is_reversed: bool) -> None:
        sides = _links(stretch.text)[:: -1 if is_reversed else 1]
        if len(sides) < 2 or sides[1] == "0" or len(self._defined) >= _MOST_NAMES:
            return
        heading = heading_of(sides[0], self._given, stretch.sentence)
        if not heading or not heading.can_define or heading.name in self._defined:
            return
        with suppress(NotationError):
            tree = self._trees(sides[1])[0]
            # `N/lambda = S` is an equation, and so is `S_xy = b S_xx`.
            must_be_data = is_reversed or self._given.statistic(heading.name)
            if not must_be_data or free_names(tree).isdisjoint(self._given.estimates):
                self._define(heading.name, tree)
                self._definitions.add(stretch.text)

    def _define(self, name: str, tree: Node) -> None:
        lengths = dict(self._vocabulary.vectors)
        if (entries := free_entries(tree)) and name.endswith(f"_{entries[0].index}"):
            name = name[:-2]
            lengths[name] = lengths[entries[0].name]
        self._defined[name] = tree
        estimates = (*self._vocabulary.estimates, name)
        self._vocabulary = Vocabulary((*self._vocabulary.names, name), lengths, estimates)

    def _statements(self, stretch: Stretch, is_whole_line: bool) -> list[Statement]:
        if _DISTRIBUTED.search(stretch.text) or stretch.before in ("not", "never", "isn't"):
            return []
        if "=" in stretch.text and _CHANGES_VALUE.match(stretch.after):
            cause = f"'{stretch.after.split()[0]}' may change the formula before it."
            raise NotationError(cause, "Write that in symbols.")
        has_both = _PLUS_MINUS.search(stretch.text)
        texts = [_PLUS_MINUS.sub(sign, stretch.text) for sign in ("+-" if has_both else "+")]
        found = [self._statement(stretch._replace(text=text)) for text in texts]
        is_alternative = bool(has_both) or "or" in (stretch.before, *stretch.after.split()[:1])
        context: dict[str, Any] = {
            "is_alternative": is_alternative,
            "has_words": not is_whole_line,
            "is_remark": bool(_REMARK.search(stretch.sentence)),
        }
        return [replace(x, **context) for x in found if x and x.links]

    def _statement(self, stretch: Stretch) -> Statement | None:
        text = re.sub(r"\s-$", "", stretch.text)
        equalities, *beyond = Span.of(text).split(_ORDER)
        texts = _links(equalities.text)
        statement = self._chain([text for text in texts if text.strip(".…")], stretch)
        if _PROPORTIONAL.search(text):
            statement = replace(statement, is_scaled=True)
        if claim := _SIGN_CLAIM.fullmatch(text, equalities.end):
            statement = replace(statement, bound="< 0" if claim[1] else "> 0")
        is_called = stretch.before and role_in_words(stretch.sentence) is not Role.NONE
        if len(texts) > 1 and not (texts[0] or is_called) and (last := self._last):
            head = last.links[:1] if last.role is Role.NONE else ()
            statement = replace(
                last,
                links=(*head, *statement.links),
                bound=statement.bound,
                is_scaled=last.is_scaled or statement.is_scaled,
                is_mention=False,
            )
        elif statement.role is Role.NONE and len(statement.links) == 1:
            if (alone := _alone(statement, stretch, bool(beyond))) is None:
                return None
            statement = alone
        if not statement.is_mention and (len(texts) > 1 or not stretch.before):
            self._last = statement
        return statement

    def _chain(self, texts: list[str], stretch: Stretch) -> Statement:
        self._formulas += len(texts)
        self._require_short()
        headings, links, negated = list[StageHeading](), list[ChainLink](), self._is_minimising
        guessed = True
        for text in texts:
            found = self._link(text, stretch, bool(headings) or len(texts) == 1)
            if isinstance(found, ChainLink):
                links.append(found)
            else:
                headings.append(found)
                negated |= is_negated(text)
                guessed &= is_guessed(text)
        heading = next((x for x in headings if x.role is not Role.NAMED), None)
        heading = heading or next(iter(headings), StageHeading(Role.NONE))
        # In `theta = MLE = D/N`, the parameter is label enough.
        if heading.role in (Role.NAMED, Role.ESTIMATE) and links[1:] and self._is_unknown(links[0]):
            heading = StageHeading(Role.NONE)
        by = self._variable(heading.by)
        role, scaled = heading.role, heading.is_scaled
        is_constrained = any(self._multipliers & free_names(x.readings[0]) for x in links)
        if is_constrained and role in (Role.LIKELIHOOD, Role.LOGARITHM):
            role = Role.LAGRANGIAN
        guessed &= role not in (Role.NONE, Role.NAMED)
        return Statement(
            tuple(links), role, heading.name, by, "", scaled, negated, is_guessed=guessed
        )

    def _is_unknown(self, link: ChainLink) -> bool:
        tree = link.readings[0]
        return isinstance(tree, Name | Entry) and tree.name in self._given.estimates

    def _link(
        self, text: str, stretch: Stretch, may_hold_constant: bool
    ) -> ChainLink | StageHeading:
        heading = heading_of(text, self._given, stretch.sentence)
        if heading and heading.operand:
            with suppress(NotationError):
                trees = self._trees(f"{'-' * text.startswith('-')}({heading.operand})", True)
                unknowns = " ".join(sorted(free_names(trees[0]) & set(self._given.estimates)))
                if by := self._variable(heading.by or unknowns):
                    return ChainLink(trees, by)
        if heading and not self._stands_for_value(heading, text, stretch):
            return heading
        try:
            trees = self._trees(text, may_hold_constant and not heading_within(text))
        except NotationError:
            if within := heading_within(text):
                return within
            raise
        # A density's name is not the density written out.
        is_named = any(isinstance(x, Call) and x.function in DENSITIES for x in nodes(trees[0]))
        return StageHeading(Role.NAMED, "f") if is_named else ChainLink(trees)

    def _stands_for_value(self, heading: StageHeading, text: str, stretch: Stretch) -> bool:
        """Whether a name is used for its value here, and not as a label."""
        name = heading.name or re.sub(r"_?hat$", "", text)
        if stretch.text in self._definitions and name in self._defined:
            return False
        if name not in self._defined or (heading.name and not heading.can_define):
            return bool(name and self._given.statistic(name))
        names, unknowns = free_names(self._defined[name]), set(self._given.estimates)
        is_function = names & unknowns and names - unknowns
        return not (is_function and stretch.text.startswith(text))

    def _variable(self, text: str) -> Node | None:
        with suppress(NotationError):
            tree = self._trees(text)[0]
            unknowns = free_names(tree)
            return tree if len(unknowns) == 1 and unknowns <= set(self._given.estimates) else None
        return None

    def _trees(self, text: str, may_hold_constant: bool = False) -> tuple[Node, ...]:
        """Each reading of a formula, with the student's own names put in."""
        vocabulary = self._vocabulary
        letters = (x[1] or x[2] for x in _SPARE.finditer(text) if may_hold_constant)
        spare = [
            letter
            for letter in letters
            if letter not in vocabulary.names
            and vocabulary.declared(letter) not in vocabulary.scalars
        ]
        if spare:
            names = (*vocabulary.names, *spare)
            vocabulary = Vocabulary(names, vocabulary.vectors, vocabulary.estimates)
        trees = self._readings(text, vocabulary)
        if not self._defined:
            return trees
        uses = (x for x in nodes(trees[0]) if isinstance(x, Name | Entry))
        if sum(node_count(self._defined.get(x.name, x)) for x in uses) > _LARGEST_TREE:
            raise too_large("This is too long.", None)
        return tuple(substitute(tree, self._defined) for tree in trees)

    def _readings(self, text: str, vocabulary: Vocabulary) -> tuple[Node, ...]:
        def once() -> Node:
            # Cutting a run of letters into symbols takes the square of its length.
            self._effort += len(text) + sum(len(run) ** 2 // 4 for run in _LONG_RUN.findall(text))
            self._require_short()
            return read(AnswerScanner(text, vocabulary), 0, len(text), entrywise=True)

        try:
            return (once(),)
        except AmbiguityError:
            if found := tuple(dict.fromkeys(all_readings(once))):
                return found
            raise

    def _require_short(self) -> None:
        if self._formulas > MOST_FORMULAS:
            raise _too_many_steps(f"This has more than {MOST_FORMULAS} formulas.")
        if self._effort > _MOST_EFFORT:
            raise _too_many_steps("This takes too much work to read.")


def _links(text: str) -> list[str]:
    return [link.stripped().text for link in Span.of(text).split(LINKS)]


def _alone(statement: Statement, stretch: Stretch, is_compared: bool) -> Statement | None:
    """A formula with no `=` is what the words before it say. A mere symbol is one of the words."""
    tree, role = statement.links[0].readings[0], role_in_words(stretch.sentence)
    following = next(iter(stretch.after.split()), "")
    is_governed = bool(_LEADS_TO_MENTION.fullmatch(stretch.before))
    is_subject = following not in ("", "or", "and", "so", "then", "which")
    if isinstance(tree, Name | Entry) or not free_names(tree):
        is_whole_line = not (stretch.sentence or following or is_compared or "=" in stretch.text)
        return statement if is_whole_line and free_names(tree) else None
    # "The derivative of ln θ is 1/θ" and "the mean is 1/λ" are about something else.
    is_other = FORMULA in stretch.sentence
    if role is Role.NONE:
        is_other = not all(
            map(_CONNECTIVE.fullmatch, stretch.sentence.replace(FORMULA, "").split())
        )
    is_listed = role is Role.ESTIMATE and not (stretch.before or following)
    is_guess = is_listed or "or" in (stretch.before, following)
    if (is_compared or is_governed or is_subject or is_other) and not is_guess:
        return replace(statement, is_mention=True)
    return replace(statement, hint=role)
