"""Changing trees."""

from grader.notation.edit import free_indices, free_names, replace_nodes, substitute
from grader.notation.parse.reader import read_formula
from grader.notation.print.text import plain


def test_substitution_respects_indices():
    tree = read_formula("p_i/sum(p_j*a)")
    changed = substitute(tree, {"p": read_formula("c_i + 1"), "a": read_formula("2")})
    assert plain(changed) == "(c_i + 1)/sum((c_j + 1)*2)"
    assert (free_names(changed), free_indices(changed)) == ({"c"}, ("i",))


def test_replacing_takes_the_outermost_node_and_looks_no_deeper():
    swaps = {read_formula(old): read_formula(new) for old, new in [("a*b", "a + 1"), ("a", "c")]}
    assert plain(replace_nodes(read_formula("ln(a*b)/a"), swaps.get)) == "ln(a + 1)/c"
