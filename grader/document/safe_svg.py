"""An author's SVG, written out afresh with only what draws: it runs nothing and loads nothing."""

import re
from html import escape
from xml.etree.ElementTree import Element, ParseError, fromstring

from grader.errors import ExerciseError

DEPTH_LIMIT = 100

_SVG = "http://www.w3.org/2000/svg"
_XLINK = "http://www.w3.org/1999/xlink"
_DRAWING = re.compile(
    "svg|g|defs|symbol|use|switch|title|desc|style|image|path|rect|circle|ellipse|line|polyline"
    "|polygon|text|tspan|textPath|marker|pattern|clipPath|mask|linearGradient|radialGradient|stop"
    "|filter|fe[A-Z][A-Za-z]+"
)
_RENAMED = {
    "href": "xlink:href",
    f"{{{_XLINK}}}href": "xlink:href",
    "{http://www.w3.org/XML/1998/namespace}space": "xml:space",
}
_INSIDE = r"#|data:(?:image/(?:png|jpe?g|gif|webp)|font/\w+|application/(?:x-)?font[\w-]*)[;,]"
_FETCH = re.compile(
    rf"@import[^;]*;?|(?:url(?!\(\s*['\"]?(?:{_INSIDE}))|src|image|image-set|cross-fade)\([^)]*\)?",
    re.IGNORECASE,
)
_NUMBER = r"[-+]?[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?"


def safe_svg(data: bytes) -> bytes:
    try:
        root = fromstring(data)
    except (ParseError, ValueError, LookupError) as error:
        raise ExerciseError(f"is not a PNG, JPEG or SVG ({error}).", "Export it again.") from None
    if _name(root) != "svg":
        raise ExerciseError("is not a PNG, JPEG or SVG.", "Export it as one of those.")
    _give_size(root)
    return _written(root, 0, f' xmlns="{_SVG}" xmlns:xlink="{_XLINK}"').encode()


def _name(element: Element) -> str:
    return element.tag.removeprefix(f"{{{_SVG}}}")


def _give_size(root: Element) -> None:
    """Without a size of its own it would fill a page, and without a box it could not shrink."""
    sides = ("width", "height")
    box = re.findall(_NUMBER, root.get("viewBox", ""))
    if len(box) == 4 and any("%" in root.get(side, "%") for side in sides):
        root.attrib.update(zip(sides, box[2:], strict=True))
    lengths = [root.get(side, "").removesuffix("px") for side in sides]
    if not box and all(re.fullmatch(_NUMBER, length) for length in lengths):
        root.set("viewBox", f"0 0 {' '.join(lengths)}")


def _written(element: Element, depth: int, namespaces: str = "") -> str:
    if depth > DEPTH_LIMIT:
        raise ExerciseError(f"nests more than {DEPTH_LIMIT} deep.", "Export it as a PNG.")
    name = _name(element)
    attributes = "".join(f' {key}="{_quoted(x)}"' for key, x in _attributes(element).items())
    if name == "style":
        return f"<style>{escape(_without_fetches(''.join(element.itertext())), False)}</style>"
    content = [escape(element.text or "", False)]
    for child in element:
        if (
            _name(child) == "foreignObject"
            and name != "switch"
            and "".join(child.itertext()).strip()
        ):
            fix = "Export it with plain SVG text, or as a PNG."
            raise ExerciseError("has text in HTML (foreignObject), which a PDF would lose.", fix)
        if _name(child) == "a":  # what it holds is drawn, and leads nowhere
            child.tag = "tspan" if name in ("text", "tspan", "textPath") else "g"
        if _DRAWING.fullmatch(_name(child)):
            content.append(_written(child, depth + 1))
        content.append(escape(child.tail or "", False))
    return f"<{name}{namespaces}{attributes}>{''.join(content)}</{name}>"


def _attributes(element: Element) -> dict[str, str]:
    kept = {}
    for written, value in element.attrib.items():
        key = _RENAMED.get(written, written)
        if key != "xlink:href":
            if not key.lower().startswith(("{", "on")):
                kept[key] = _without_fetches(value)
        elif re.match(_INSIDE, value):
            kept[key] = value
        elif _name(element) in ("image", "use", "feImage"):
            cause = f"loads '{value[:60]}', and a picture may load nothing."
            raise ExerciseError(cause, "Export it with its images embedded, or as a PNG.")
    return kept


def _without_fetches(style: str) -> str:
    # In CSS a backslash can spell any letter of `url`.
    return _FETCH.sub(" ", style.replace("\\", ""))


def _quoted(value: str) -> str:
    return escape(value, False).replace('"', "&quot;")
