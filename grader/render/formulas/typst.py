"""Boxes as Typst maths. No character of anyone's text is ever written where Typst would run it."""

from grader.document.boxes import NAMED_OPERATORS, Box, Form, flattened, is_tall
from grader.render.formulas.line_breaks import Run, runs

_STRING_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_NOTHING = 'class("normal", \\u{200b})'
_SURE_TO_FIT = 36  # characters
_CLASSES = {Form.SIGN: "unary", Form.OPEN: "opening", Form.CLOSE: "closing"}


def typst_string(text: str) -> str:
    for character, escaped in _STRING_ESCAPES.items():
        text = text.replace(character, escaped)
    return f'"{text}"'


def typst_formula(box: Box) -> str:
    """Inline maths in unbreakable runs. Left alone, Typst would break it inside any bracket."""
    return "".join(_run(run, is_first=not at) for at, run in enumerate(runs(box)))


def _run(run: Run, is_first: bool) -> str:
    items = run.items
    # An operator keeps its spacing only with something on both sides.
    spaced = (Form.BINARY, Form.RELATION, *(() if is_first else NAMED_OPERATORS))
    before = _NOTHING if items and items[0].nucleus.form in spaced else ""
    after = _NOTHING if items and items[-1].form is Form.COMMA else ""
    maths = before + "".join(map(typst_maths, items)) + after
    formula = f"tall(${maths}$)" if any(x.form is Form.FRACTION for x in items) else f"${maths}$"
    return f"#{'fitted' if run.width > _SURE_TO_FIT else 'box'}({formula});"


def typst_maths(box: Box) -> str:
    match box.form, box.children:
        case Form.FRACTION, (above, below) if [x.form for x in flattened(below)] == [Form.ACCENT]:
            # Under a rule of its own length, the bar of a mean is lost.
            return f"frac({typst_maths(above)}, #h(0.3em);{typst_maths(below)}#h(0.3em);)"
        case Form.FRACTION | Form.BINOMIAL, parts:
            name = "frac" if box.form is Form.FRACTION else "binom"
            return f"{name}({', '.join(map(typst_maths, parts))})"
        case Form.ROOT, (body, degree):
            return f"root({typst_maths(degree) if degree.items else '#none'}, {typst_maths(body)})"
        case Form.SCRIPTS | Form.STACK, (base, below, above):
            nucleus = (
                f"limits({typst_maths(base)})" if box.form is Form.STACK else typst_maths(base)
            )
            scripts = (
                f", {at}: {typst_maths(s)}" for at, s in (("b", below), ("t", above)) if s.items
            )
            return f"attach({nucleus}{''.join(scripts)})"
        case Form.ACCENT, (base,):
            return f"accent({typst_maths(base)}, #{typst_string(box.text)})"
        case Form.FENCED, (opening, body, closing) if is_tall(body):
            return (
                f"lr({_characters(opening.text)} {typst_maths(body)} {_characters(closing.text)})"
            )
        case Form.ARRAY, _:
            return _array(box)
        case Form.ROW | Form.FENCED, _:
            # A space in the source would be printed beside text.
            return "".join(map(typst_maths, flattened(box))) or _NOTHING
    return _leaf(box)


def _leaf(box: Box) -> str:
    string = typst_string(box.text)
    match box.form:
        case Form.SPACE:
            return f"#h({box.text}em);"
        case Form.FUNCTION | Form.LIMIT:
            return f"op({string}, limits: #{'true' if box.form is Form.LIMIT else 'false'})"
        case Form.NUMBER if "," not in box.text and box.text.isascii():
            return box.text
        case Form.VARIABLE if len(box.text) != 1:
            return f"italic({string})"
        case Form.TEXT | Form.NUMBER:
            return f'class("normal", #text({string}))'
        case Form.ORDINARY:
            return f'class("normal", upright({_characters(box.text) or string}))'
        case Form.SIGN | Form.OPEN | Form.CLOSE if box.text in ("|", "‖", "−", "+", "±"):
            return f'class("{_CLASSES[box.form]}", {_characters(box.text)})'
    return f"op({string})" if len(box.text) > 1 else _characters(box.text) or string


def _characters(text: str) -> str:
    return " ".join(f"\\u{{{ord(character):x}}}" for character in text)


def _array(box: Box) -> str:
    lines = [list(map(typst_maths, line.children)) for line in box.children]
    if box.text == "rl":
        return " \\ ".join(map(" & ".join, lines))
    side = "left" if box.text == "l" else "center"
    return (
        f"mat(delim: #none, align: #{side}, column-gap: #1em, {'; '.join(map(', '.join, lines))})"
    )
