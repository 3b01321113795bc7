"""Building XML as nested calls, so that text is always escaped."""

from xml.etree.ElementTree import Element, indent, tostring

from grader.render.escaping import printable


def element(tag: str, /, *content: Element | str, **attributes: str) -> Element:
    node = Element(tag, {name: printable(value) for name, value in attributes.items()})
    node.text = printable("".join(item for item in content if isinstance(item, str))) or None
    node.extend([item for item in content if isinstance(item, Element)])
    return node


def xml_text(root: Element) -> str:
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
