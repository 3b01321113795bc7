"""Finding students by what people and platforms call them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from grader.course.config.roster import Roster, Student, fold
from grader.errors import GraderError

Index = dict[str, set[Student]]

# Letters whose accent Unicode does not take apart, as platforms spell them in ASCII.
_IN_ASCII = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


class Names:
    def __init__(self, roster: Roster) -> None:
        self.roster = roster

    def index(self, keys: Callable[[Student], Iterable[str]]) -> Index:
        index = defaultdict(set)
        for student in self.roster:
            for key in filter(None, keys(student)):
                index[key].add(student)
        return dict(index)

    @cached_property
    def _by_name(self) -> Index:
        return self.index(lambda student: _orderings(student.name))

    @cached_property
    def _by_account(self) -> Index:
        return self.index(lambda s: map(fold, (s.email, s.github, s.login, s.sis_id)))

    def named(self, name: str) -> set[Student]:
        """Whatever the order of first name and surname, the accents and the punctuation."""
        return self._by_name.get("".join(name_words(name)), set())

    def with_account(self, account: str) -> set[Student]:
        return self._by_account.get(fold(account), set())

    def called(self, text: str) -> set[Student]:
        """By id, or else by email address or username, or else by name."""
        student = self.roster.find(text)
        return {student} if student else self.with_account(text) or self.named(text)

    def search(self, text: str) -> Student:
        """The one student whom a person means. Part of a name will do."""
        words = set(name_words(text))
        partly = (s for s in self.roster if words and words <= set(name_words(s.name)))
        found = sorted(self.called(text) or partly, key=lambda student: student.id)
        if not found:
            fix = "Give an id, an email address or a name from the roster."
            raise GraderError(f"There is no student '{text}'.", fix)
        if found[1:]:
            listed = ", ".join(f"{student.id} ({student.name})" for student in found[:10])
            raise GraderError(f"'{text}' could be any of {listed}.", "Give the id.")
        return found[0]


def name_words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold()).translate(_IN_ASCII)
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def _orderings(name: str) -> set[str]:
    """The name run together, starting from each word: platforms put the surname first or last."""
    words = name_words(name)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}
