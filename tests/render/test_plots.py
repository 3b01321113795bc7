from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.document.passage import Plot, Series, joined, literal
from grader.render.html import html_fragment
from grader.render.plots.axes import shared_axes
from grader.render.text import plain_text
from tests.render import samples

SVG = "{http://www.w3.org/2000/svg}"


def test_points_are_drawn_where_the_ticks_say():
    plot = Plot((Series("points", (10, 20, 30), (200, 100, 300)),), "x", "y", "Three points.")
    pictures = []
    html_fragment(literal(plot), lambda svg: pictures.append(ElementTree.fromstring(svg)) or "")
    ticks = {text.text: text.attrib for text in pictures[0].iter(f"{SVG}text")}
    point = pictures[0].findall(f".//{SVG}circle")[1].attrib
    assert point["cx"] == ticks["20"]["x"]
    assert float(point["cy"]) == pytest.approx(float(ticks["100"]["y"]), abs=5)


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ((0, 1.0001), "0 0.2 0.4 0.6 0.8 1.0"),
        ((0, 2), "0 1 2"),
        ((-13.5, 27), "−10 0 10 20"),
        ((0, 4.1e-25), "0 1e−25 2e−25 3e−25 4e−25"),
        ((1000.01, 1000.05), "1000.01 1000.02 1000.03 1000.04 1000.05"),
        ((4, 4), "2 3 4 5 6"),
    ],
)
def test_ticks(values, labels):
    [(_, y_axis)] = shared_axes([Plot((Series("points", (0, 1), values),), "", "", "")])
    assert [label for _, label in y_axis.ticks] == labels.split()


def drawn_rows(text, mark):
    return [row for row, line in enumerate(text.splitlines()) if mark in line and "│" in line]


def test_plots_side_by_side_share_a_scale_so_the_steeper_line_shows():
    def catch(slope):
        return literal(Plot((Series("line", (0, 10), (0, 10 * slope)),), "x", "y", "A line."))

    gentle, steep = plain_text(joined([catch(1), catch(3)])).split("\n\n")
    assert len(drawn_rows(steep, "*")) > 2 * len(drawn_rows(gentle, "*"))


def test_a_plot_has_its_axes_key_and_description():
    text = plain_text(literal(samples.PLOT))
    assert text.startswith("weight (g) against length (cm)\n")
    assert "500 ┤" in text
    assert text.endswith("o fish   * fitted line   : ± σ\nWeight rises by about 12 g a centimetre.")


def test_bars_show_their_values():
    plot = Plot((Series("bars", (0, 1), (4, 8)),), "", "", "Two bars.", categories=("cod", "bass"))
    assert plain_text(literal(plot)).splitlines() == [
        f" cod │{'█' * 20} 4",
        f"bass │{'█' * 40} 8",
        "Two bars.",
    ]


@given(
    st.lists(st.tuples(st.floats(), st.floats()), max_size=6), st.sampled_from(["points", "line"])
)
def test_any_numbers_can_be_plotted(points, style):
    points.sort()
    series = Series(style, tuple(x for x, _ in points), tuple(y for _, y in points))
    text = plain_text(literal(replace(samples.PLOT, series=(series,))))
    assert max(map(len, text.splitlines())) <= 76
