import pytest
from flint import arb, fmpq

from grader.document.display import show
from grader.document.passage import DataTable, Series, slot
from grader.errors import ExerciseError, Place
from grader.exercise.data.formulas import evaluate_formula
from grader.exercise.spec.template import fill, read_template

PLACE = Place("spec.yaml", 10)
VALUES = {"x": (3, 1), "y": (fmpq(5, 2), 7), "f": ("b", "a"), "note": "**$x$** {{ y }}"}


def filled(text):
    return fill(read(text), lambda tree: evaluate_formula(tree, VALUES, PLACE))


def read(text):
    return read_template(text, [*VALUES, "N", "b"], PLACE)


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (12, "12"),
        (fmpq(-7, 20), "-0.35"),
        (fmpq(2, 3), "2/3"),
        (fmpq(207438016528926, 10**14), "2.07438016528926"),
        (fmpq(10**6, 7001), "142.837"),
        (fmpq(1, 2) ** 80, "8.27181e-25"),
        (10**30, "1e30"),
        (arb(2).sqrt(), "1.41421"),
        (arb.pos_inf(), "∞"),
        ((20, fmpq(157, 5)), "20.0, 31.4"),
        ((fmpq(4, 7), fmpq(1, 4), 1), "4/7, 1/4, 1"),
        ((("S", "a"), ("l", "o")), "(S, a), (l, o)"),
    ],
)
def test_how_values_are_shown(number, text):
    assert show(number) == text


@pytest.mark.parametrize(
    ("text", "source", "values"),
    [
        ("See {{x}} and {{ sum(y) }}.", f"See {slot(0)} and {slot(1)}.", ("3, 1", "9.5")),
        (r"$\frac{{{ x[1] }}}{2^{a^{b}}}$", rf"$\frac{{{slot(0)}}}{{2^{{a^{{b}}}}}}$", ("3",)),
        (r'{{ table([1], header=["$\theta^2$"]) }}', slot(0), (DataTable(("θ²",), (("1",),)),)),
        ("{{ N }}", slot(0), ("2",)),
        ("{{ note }}", slot(0), ("**$x$** {{ y }}",)),
        ("{{ counts(f) }}", slot(0), (DataTable(("a", "b"), (("1", "1"),)),)),
        ("{{ table(x, y) }}", slot(0), (DataTable(("x", "y"), (("3", "2.5"), ("1", "7.0"))),)),
        (
            "{{ joint_table(f, x) }}",
            slot(0),
            (DataTable(("", "1", "3"), (("a", "0.5", "0"), ("b", "0", "0.5"))),),
        ),
    ],
)
def test_filling(text, source, values):
    passage = filled(text)
    assert (passage.source, passage.values) == (source, values)


def test_a_plot_has_layers_and_a_text_alternative():
    text = '{{ plot(points(x, y), band(x, 2*x_i, 1), x_label="cm", y_label="g") }}'
    (plot,) = filled(text).values
    assert plot.series == (
        Series("points", (1, 3), (7, 2.5)),
        Series("band", (1, 3), (1, 5), (3, 7)),
    )
    assert plot.description.startswith("A plot of g against cm. Points at (1, 7), (3, 2.5).")


def test_only_whole_values_count_as_shown():
    template = read("{{ table(x) }} {{ y[1] }} {{ len(f) }} {{ plot(points(x, y)) }}")
    assert (template.shown, template.plotted) == ({"x"}, {"y"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{ notes }}", "Did you mean 'note'?"),
        ("{{ x ", "never closed"),
        ("{{ x.__class__ }}", ""),
        ("{% for v in x %}", "cannot hold '{% for'"),
        ("{{ plot(x, y) }}", "plot(points(x, y))"),
        ("{{ 1 + table(x) }}", "stands alone"),
        ("{{ table(x, heading=1) }}", "unexpected keyword argument 'heading'"),
        ("{{ table(x, [1]) }}", "from 1 to 2 entries"),
        ('{{ table(x, y, header=["a"]) }}', "2 columns and 1 headings"),
        ("{{ plot(points(f, y)) }}", "needs a number, but is given 'b'"),
        ("{{ plot(points(x, 10^400)) }}", "too large to plot"),
    ],
)
def test_faults(text, message):
    with pytest.raises(ExerciseError) as caught:
        filled(text)
    assert str(caught.value).startswith("spec.yaml:10: ")
    assert message in str(caught.value)


def test_a_fault_in_a_block_of_text_names_its_own_line():
    with pytest.raises(ExerciseError, match=r"spec\.yaml:13: "):
        read("One.\n\nThree {{ z }}.\n")
