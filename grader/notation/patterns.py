"""Regular expressions that are compiled on first use."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """The reader has some hundreds, and one run of `grader check` needs few of them."""
    return cast("re.Pattern[str]", _Deferred(source, flags))
