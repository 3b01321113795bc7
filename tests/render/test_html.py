from xml.etree import ElementTree

from grader.document.passage import Passage, slot
from grader.render.html import html_fragment
from tests.render import samples

SVG = "{http://www.w3.org/2000/svg}"


def test_a_fragment_is_well_formed_and_hands_over_its_plots():
    pictures = []

    def image(svg):
        pictures.append(ElementTree.fromstring(svg))
        return "a&b.svg"

    fragment = html_fragment(samples.sheet(word=samples.MARKUP).text, image)
    root = ElementTree.fromstring(f"<div>{fragment}</div>")
    assert root.find("p/em").text == samples.MARKUP
    assert root.find("p/img").attrib == {"src": "a&b.svg", "alt": samples.PLOT.description}
    assert len(root.findall(".//{http://www.w3.org/1998/Math/MathML}math")) == 2
    assert len(pictures[0].findall(f".//{SVG}circle")) == len(samples.LENGTHS)


def test_a_fragment_for_mathjax_keeps_values_out_of_its_reach():
    passage = Passage(f"$x < {slot(0)}^2$ {slot(1)}", ("-3", r"\(a\)"))
    assert html_fragment(passage, str, tex=True) == (
        "<p>\\(x &lt; {\\left(-3\\right)}^2\\) \\\u2060(a\\\u2060)</p>"
    )
