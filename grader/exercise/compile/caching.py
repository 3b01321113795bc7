"""Caches that live as long as the compiled object that they are about."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Any, Concatenate, ParamSpec, TypeVar

_LIMIT = 256  # results of one function for one owner

_Owner = TypeVar("_Owner", bound="CacheOwner")
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class CacheOwner:
    @cached_property
    def caches(self) -> dict[object, Any]:
        return {}


def remembered(
    function: Callable[Concatenate[_Owner, _Arguments], _Result],
) -> Callable[Concatenate[_Owner, _Arguments], _Result]:
    """Keep the function's latest results on its first argument."""

    def recall(owner: _Owner, /, *args: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        if function not in owner.caches:
            owner.caches[function] = lru_cache(_LIMIT)(partial(function, owner))
        result: _Result = owner.caches[function](*args, **keywords)
        return result

    return recall
