"""Tidy the lines of a derivation, and find the maths among their words."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from grader.marking.reading.cleaning.code import function_head
from grader.marking.reading.cleaning.markup import without_typesetting
from grader.marking.reading.spans import DOTS, Separator, Span
from grader.notation.characters import GREEK_LETTER, fold
from grader.notation.functions import SPELLINGS
from grader.notation.parse.vocabulary import Vocabulary

_LONGEST_WORD = 20  # letters that may be a product of symbols
FORMULA = "…"  # in a sentence, where it had a formula that is more than a symbol
_CONSTANT = r"(?:(?:an?|some|other)\s+)?(?:const(?:ant)?s?\s+)?(?:terms?|stuff|things|something)"
# In order, each pattern with what takes its place.
_LAYOUT = [
    (re.compile(pattern), new)
    for pattern, new in (
        (r"\s{3,}", "  "),
        (r"(?:^|\s)(?:#|//|%\s).*|```\w*", " "),
        (r"\\(?:begin|end)\{(?:align|equation|split|gather|multline|eqnarray)\w*\*?\}|[&$]", " "),
        (r"\\\\(?:\[\w+\])?|\\q?quad\b", " ; "),
        (r"\s*\\(?:left|right)(?![a-z])\.?", ""),
        (r"\\[,;: !]", " "),
        ('″|(?<=[Ll])"(?=[(\\s=])', "''"),
        (
            r"\\(?:mathrm|operatorname|mathcal|mathscr)\s*\{\s*(d|L|l)\s*\}|\\mathcal\s+(L)",
            r" \1\2",
        ),
        (r"\\boxed\s*\{(.*)\}", r"\1"),
    )
]
_ASIDES = [
    (re.compile(pattern), new)
    for pattern, new in (
        (r"(?<!\S)(\*\*|__)(?=\S)(.+?)(?<=\S)\1(?![\w(])", r"\2"),
        (r"(?i)^\s*(?:[*•·>]\s|(?:step|line)\s*\d+\s*[-.:)]?|\d\d?[.):]\s|\d\d?\))", " "),
        (r"^\s*(?:\(?(?:[a-h]|[ivx]+)\)|[(\[]\d\d?[)\]])\s+(?![-+*/^=])", " "),
        (r"(?:\s\s|\.\.\.\s?|--\s?|(?<=[,.]) )[(\[](?:\d\d?|\*+)[)\]]\s*$|[✓✔∎□■]", " "),
        (r"(?i)\b(from|in|into|by|using|and|of|equation|eqn?\.?)\s+\((?:\d\d?|\*+)\)", r"\1 it;"),
        (r"(?i)\(?(?:to )?\b\d ?(?:d\.?p|s\.?f|sig\.? ?figs?)\b\.?\)?|\s\s\|[^|]*$", " "),
        (r"≟|\?=|=[!?]|\s~(?=\s*[-0-9])", " = "),
        (r"\+\s*(?:[cCkK]'+|[CK]_?\d)(?=\s*(?:$|[,;.=]))", "+ const"),
        (r"(?i)\bw\.r\.t\b\.?", "wrt"),
        (r"(?i)\b(?:i\.e|e\.g|s\.t|i\.i\.d|q\.e\.d)\b\.?", " so "),
        (r"(?i)\\?\barg\s*\\?(max|min)(?:_\{[^{}]*\}|_\\?\w+)?", r" ; \1imise "),
        (r"(?<=\w)[ -](hat|bar)\b(?![({])", r"_\1"),
        (r"(?<=[^\W\d])(?:\^?(?:\*|\{\*\})|\^)(?=\s*=)", ""),
        (rf"(?i)(?:\+|\bplus)\s*(?:\({_CONSTANT}\b[^()]*\)|{_CONSTANT}\b[^,;.=]*)", "+ const "),
        (rf"(?i)(?:\+|\bplus)\s*(?:(?:a\s+)?const(?:ant)?s?\b\.?|{DOTS}\s*$)", "+ const "),
        (
            r"(?:\bfor\s+)?(?:(?:\ball|\beach|\bevery|\\forall|∀)\s*[i-k]\b(?!\s*[=∈])"
            rf"|(?<![_{{(])\b[i-k]\s*(?:=|∈|\\in\b|in\b)\s*\\?\{{?1[\s,23]*{DOTS}[\s,]*\w+\\?\}}?"
            r"(?=\s*(?:[,;.:]|$)))",
            " ",
        ),
    )
]
_SPOKEN_SUM = (
    r"(?:[sS]um|[pP]rod(?:uct)?)\s+(?:over|from|for)\s+(?:all\s+)?[i-k]\b"
    r"(?:\s*=\s*\w+(?:\s+to\s+|\.\.\.?)\w+)?(?:\s+of\b)?(?=\s+(?![a-z]{3,}\b(?<!log)[\s:,])[\w(\\])"
)
_LETTER = "[A-Za-zÀ-ÖØ-öø-ž]"
_WORD = (
    rf"(?<![\\\w^])(?<!\w\.){_LETTER}+(?:-{_LETTER}+|'[a-z]{{1,2}}\b)*(?![\w^(\u0300-\u036f]|\.\w)"
)
_TOKEN = re.compile(
    rf"(?P<maths>{_SPOKEN_SUM}|{DOTS})|(?P<word>{_WORD})|(?P<open>[(\[{{])|(?P<close>[)\]}}])"
    r"|(?P<stop>[;?]|:(?!=)|\.(?!\w)|(?<=[a-z]{3})!(?=\s|$)|\s--+\s)"
    r"|(?P<pause>,|<?==?>|<?-+>|[⇒⟹∴→⟶⇔⟺∵]"
    r"|\\(?:implies|(?:Longr|R|r|longr|Leftr|Longleftr)ightarrow|therefore|iff|to)(?![a-z]))"
)
# English that some question's symbols could spell, as b and y spell "by".
_ENGLISH = re.compile(
    r"(?i)a[mnst]|and|any|add|are|b[ey]|been|but|can|do|end|get|has|i[fnst]|its|let|m[ey]|need"
    r"|no[tw]?|o[fnr]|one|per|put|say|se[et]|so|the|then|to|try|up|use?|we|yes|ok|at|max|min"
)
_BEFORE_OPERAND = {"ln", "log", "exp", "sqrt", "sum", "prod", "partial", "del", "nabla", "grad"}
_IS_RELATION = re.compile(r"\s*(?::?=(?!>)|<- |[∝≈]|\\propto)")
_INSIDE_REMARK = Separator(r"(?<![_{(][i-k])(?<![_{(][i-k] )=|[<>≤≥≠]|\\[lg]eq?\b|\\neq?\b")
_TAKES_BRACKET = re.compile(r"(?:[-+*/^=·_ΣΠ∝]|\b(?:sum|prod|ln|log|exp|sqrt|cdot|times))\s*$")
_UNFINISHED = re.compile(r"(?:[-+*/=(]|\\cdot|\\times)$")
_BULLET = re.compile(r"\s*-\s")


class Stretch(NamedTuple):
    """A run of maths, with the words around it."""

    text: str
    sentence: str  # the words before it, back to the last chain or full stop
    before: str  # the word just before it, if no punctuation comes between
    after: str  # and the words just after it


def _tidied(line: str) -> str:
    """Without numbering, comments and typesetting."""
    line = fold(line)
    for pattern, new in _LAYOUT:
        line = pattern.sub(new, line)
    if "\\" in line or "`" in line:
        line = without_typesetting(Span.of(line), False).text
    for pattern, new in _ASIDES:
        line = pattern.sub(new, line)
    return line.strip()


def _as_equation(text: str, vocabulary: Vocabulary) -> str:
    """`f <- function(theta) …` is `f(theta) = …`."""
    if not (found := function_head(text, vocabulary)):
        return text
    head, arguments = found
    body = text[head.end() :].strip().removesuffix("{")
    if not head["name"]:
        return body
    unknowns = ", ".join(name for name in arguments if name in vocabulary.estimates)
    return f"{head['name']}{unknowns and f'({unknowns})'} = {body}".strip()


def joined_lines(
    numbered: list[tuple[int, str]], vocabulary: Vocabulary
) -> Iterator[tuple[int, str, str]]:
    """Each line's number, as typed and as tidied. A formula may run on to the next line."""
    are_bullets = sum(bool(_BULLET.match(line)) for _, line in numbered) * 3 > 2 * len(numbered)
    held: tuple[int, str, str] | None = None
    for number, line in numbered:
        text = _tidied(_BULLET.sub("", line, 1) if are_bullets and _BULLET.match(line) else line)
        text = _as_equation(text, vocabulary)
        is_indented = line[0] in " \t&" and not are_bullets
        goes_on = "=" not in text and text.startswith(("+", "-") if is_indented else "+")
        if held and (_UNFINISHED.search(held[2]) or (goes_on and "=" in held[2])):
            held = held[0], f"{held[1]}\n{line}", f"{held[2]} {text}"
            continue
        yield from filter(None, [held])
        held = number, line, text
    yield from filter(None, [held])


def hat_remover(unknowns: Collection[str]) -> Callable[[str], str]:
    """What takes the hats off the unknowns. In working, θ̂ and θ are one."""
    letters = "".join(GREEK_LETTER.get(name, "") for name in unknowns)
    names = sorted([*map(re.escape, unknowns), *letters], key=len, reverse=True)
    name = rf"(?:(?<![A-Za-z])|(?<=hat))\\?(?:{'|'.join(names)})(?:_(?:[i-k]|\{{[i-k]\}}))?"
    method = r"[_^](?:\{\s*(?:MLE?|MAP|ml[e]?|map)\s*\}|(?:MLE?|MAP|mle?|map)\b)"
    patterns = [
        re.compile(rf"\\(?:wide)?hat\s*\{{\s*({name}(?:\^2)?)\s*\}}"),
        re.compile(rf"\\(?:wide)?hat\s*({name})"),
        re.compile(rf"({name}(?:\^2|²)?)(?:\u0302|_?hat)"),
        re.compile(rf"({name}(?:\^2|²)?){method}"),
    ]

    def bare(text: str) -> str:
        for pattern in patterns:
            text = pattern.sub(r" \1" if "wide" in pattern.pattern else r"\1", text)
        return text

    return bare


class ProseReader:
    def __init__(self, vocabulary: Vocabulary, own_names: Collection[str]) -> None:
        self._vocabulary, self._known = vocabulary, dict.fromkeys(own_names, True)

    def _is_maths(self, word: str) -> bool:
        if word not in self._known:
            self._known[word] = len(word) <= _LONGEST_WORD and self._vocabulary.can_read(word)
        return self._known[word]

    def stretches(self, line: str, sentence: str = "") -> tuple[list[Stretch], str]:
        """The maths of a line, and the words after the last of it. `sentence` leads into it."""
        pieces = list(self._pieces(self._without_remarks(line)))
        found = []
        for n, (kind, text) in enumerate(pieces):
            if kind == "word":
                sentence = f"{sentence} {text}"
            elif text == "." and n < len(pieces) - 1:
                sentence = ""
            elif kind == "maths":
                before = pieces[n - 1][1] if n and pieces[n - 1][0] == "word" else ""
                after = []
                for later, word in pieces[n + 1 : n + 3]:
                    if later != "word":
                        break
                    after.append(word)
                found.append(Stretch(text, sentence.lower(), before.lower(), " ".join(after)))
                stand_in = FORMULA if re.search(r"[-+*/^]|ln|log", text) else "it"
                sentence = "" if "=" in text or "∝" in text else f"{sentence} {stand_in}"
        return found, sentence

    def _pieces(self, line: str) -> Iterator[tuple[str, str]]:
        """Each word, mark of punctuation and run of maths that is outside all brackets."""
        tokens, depth = [], 0
        for token in _TOKEN.finditer(line):
            kind = token.lastgroup
            depth = max(0, depth + (kind == "open") - (kind == "close"))
            if not depth and kind in ("word", "stop", "pause"):
                tokens.append(token)
        # From the right, since "log" is a word if a word follows it.
        cuts: list[re.Match[str]] = []
        for token in reversed(tokens):
            rest = line[token.end() : cuts[-1].start() if cuts else len(line)]
            if token.lastgroup != "word" or self._is_word(token[0], line[: token.start()], rest):
                cuts.append(token)
        start = 0
        for cut in (*reversed(cuts), None):
            if maths := line[start : cut.start() if cut else len(line)].strip(' "'):
                yield "maths", maths
            if cut:
                yield str(cut.lastgroup), cut[0]
                start = cut.end()

    def _is_word(self, word: str, before: str, rest: str) -> bool:
        last, following = before.rstrip()[-1:], rest.lstrip()[:1]
        if len(word) == 1:
            return False
        if {last, following} & set("+*/^·") or (last == "-" and following in ("-", "=")):
            return False
        if _ENGLISH.fullmatch(word):
            return not (word in ("max", "min") and following == "(")
        if word == "choose":
            return not re.search(r"(?:\b\w|\))\s+$", before)
        if word.lower() in _BEFORE_OPERAND:
            return not following
        if _IS_RELATION.match(rest) or following == "'":
            return False  # a label
        if "-" in word:
            return any(len(x) > 2 and not self._is_maths(x) for x in word.split("-"))
        if not self._is_maths(word):
            return True
        return (
            word.lower() in SPELLINGS and following != "(" and not self._vocabulary.declared(word)
        )

    def _without_remarks(self, line: str) -> str:
        """A bracket that holds words or a condition is a sentence of its own."""
        depth = start = 0
        for token in list(_TOKEN.finditer(line)):
            if token.lastgroup == "open":
                start, depth = start if depth else token.start(), depth + 1
            elif token.lastgroup == "close" and depth:
                depth -= 1
                inside = line[start + 1 : token.start()]
                if not depth and token[0] != "}" and self._is_remark(line[:start], inside):
                    line = f"{line[:start]};{inside};{line[token.end() :]}"
        return line

    def _is_remark(self, before: str, inside: str) -> bool:
        if before[-1:].strip() or _TAKES_BRACKET.search(before[-12:]) or "|" in inside:
            return False
        has_words = any(kind == "word" for kind, _ in self._pieces(inside))
        return has_words or len(Span.of(inside).split(_INSIDE_REMARK)) > 1
