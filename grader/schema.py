"""Checks YAML whose scalars are all text against a JSON Schema, in an instructor's words."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators

from grader.errors import did_you_mean

Fault = tuple[tuple[str | int, ...], str, str]  # keys, cause, fix

_SCALARS = {
    "number": r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,2})?",
    "integer": r"[-+]?[0-9]{1,18}",
    "boolean": "true|false|yes|no",
    "null": "|null|~",
}
_TYPE_WORDS = {
    "object": "'key: value' entries",
    "array": "a list",
    "string": "text",
    "number": "a number",
    "integer": "a whole number",
    "boolean": "true or false",
    "null": "empty",
}
_BOUND_WORDS = {
    "minimum": "at least",
    "maximum": "at most",
    "exclusiveMinimum": "more than",
    "exclusiveMaximum": "less than",
}


def _spelt_like(pattern: str) -> Any:
    return lambda _, value: bool(re.fullmatch(pattern, str(value), re.IGNORECASE))


def _bound(keyword: str) -> Any:
    def check(validator: Any, bound: float, value: Any, schema: Any) -> Iterator[ValidationError]:
        if validator.is_type(value, "number"):
            yield from Draft202012Validator({keyword: bound}).iter_errors(float(value))

    return check


_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    {keyword: _bound(keyword) for keyword in _BOUND_WORDS},
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine_many(
        {name: _spelt_like(pattern) for name, pattern in _SCALARS.items()}
    ),
)


def schema_faults(data: Any, schema: Mapping[str, Any]) -> list[Fault]:
    # With `$schema` left in, a reference to the root would switch back to the stock validator.
    rules = {keyword: rule for keyword, rule in schema.items() if keyword != "$schema"}
    errors = _Validator(rules).iter_errors(data)
    return list(dict.fromkeys(fault for error in errors for fault in _explain(error)))


def _explain(error: ValidationError) -> Iterator[Fault]:
    keys = tuple(error.absolute_path)
    rule: Any = error.validator_value
    value: Any = error.instance
    schema: Any = error.schema
    name = next((f"'{key}'" for key in reversed(keys) if isinstance(key, str)), "The file")
    if keys and isinstance(keys[-1], int):
        name = f"Entry {keys[-1] + 1} of {name}"
    advice = schema.get("description", "") if isinstance(schema, dict) else ""
    match error.validator:
        case "additionalProperties":
            yield from _unknown_keys(keys, value, schema)
        case "required":
            for key in (key for key in rule if key not in value):
                meaning = schema.get("properties", {}).get(key, {}).get("description", "")
                yield keys, f"{name} has no '{key}'.", f"Add it. {meaning}".rstrip()
        case "anyOf" | "oneOf" if error.context:
            yield from _explain_alternatives(error, name, advice)
        case "type":
            yield keys, f"{name} must be {_types([error])}, not {_describe(value)}.", advice
        case "enum":
            options = [str(option) for option in rule]
            fix = did_you_mean(str(value), options, f"Use one of: {', '.join(options)}.")
            yield keys, f"{name} cannot be {_describe(value)}.", fix
        case "minItems" | "minProperties" | "minLength" if not value:
            yield keys, f"{name} is empty.", f"Fill it in or remove it. {advice}".rstrip()
        case "pattern" if "propertyNames" in error.schema_path:
            yield (*keys, value), f"'{value}' cannot be used as a name here.", advice
        case "pattern":
            yield keys, f"{name} cannot be {_describe(value)}.", advice
        case str(keyword) if keyword in _BOUND_WORDS:
            yield keys, f"{name} must be {_BOUND_WORDS[keyword]} {rule}, not {value:g}.", advice
        case _:
            yield keys, f"{name} is not allowed as it stands: {error.message[-200:]}.", advice


def _unknown_keys(keys: tuple[str | int, ...], value: Any, schema: Any) -> Iterator[Fault]:
    known = list(schema.get("properties", {}))
    patterns = schema.get("patternProperties", {})
    for key in value:
        if key in known or any(re.search(pattern, key) for pattern in patterns):
            continue
        fix = f"The keys here are: {', '.join(known)}."
        if value[key] == "" and ":" in key:
            fix = "Put a space after the colon."
        elif value[key] == "":
            fix = f"If it follows a comma in a value, put that value in single quotes. {fix}"
        yield (*keys, key), f"'{key}' is not a known key.", did_you_mean(key, known, fix)


def _explain_alternatives(error: ValidationError, name: str, advice: str) -> Iterator[Fault]:
    keys = tuple(error.absolute_path)
    inner = error.context or []
    if all(fault.validator == "required" and not fault.path for fault in inner):
        wanted = dict.fromkeys(f"'{key}'" for fault in inner for key in _rule(fault))
        yield keys, f"{name} needs {' or '.join(wanted)}.", "Add one."
        return
    mistyped = [fault for fault in inner if fault.validator == "type" and not fault.path]
    ruled_out = {fault.schema_path[0] for fault in mistyped}
    meant = [fault for fault in inner if fault.schema_path[0] not in ruled_out]
    if not meant:
        yield keys, f"{name} must be {_types(mistyped)}, not {_describe(error.instance)}.", advice
    for fault in meant:
        if fault.schema_path[0] == meant[0].schema_path[0]:
            yield from _explain(fault)


def _rule(error: ValidationError) -> list[str]:
    rule: Any = error.validator_value
    return [rule] if isinstance(rule, str) else list(rule)


def _types(errors: list[ValidationError]) -> str:
    return " or ".join(dict.fromkeys(_TYPE_WORDS[name] for e in errors for name in _rule(e)))


def _describe(value: Any) -> str:
    if isinstance(value, str):
        return f"'{value[:40]}'" if value else "empty"
    return _TYPE_WORDS["array" if isinstance(value, list) else "object"]
