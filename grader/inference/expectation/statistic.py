"""An estimator as a formula in sums, extremes and single entries of the observations."""

from grader.errors import ExerciseError
from grader.inference.expectation.sampling_model import SamplingModel
from grader.inference.symbolic.algebra import ONE, TWO, depends
from grader.inference.symbolic.unrolling import unrolled
from grader.notation.edit import call, free_indices, map_children
from grader.notation.print.text import plain
from grader.notation.tree import Call, Entry, Name, Node, Reduction
from grader.notation.values import members


def as_statistic(estimator: Node, sampling: SamplingModel) -> Node:
    """With `var`, `sd` and `len` written out, and each count of a category on its own."""
    model = sampling.model
    sizes = {o.name: o.size for o in sampling.observations if o.is_vector and o.name != o.counts}
    lengths = {**model.lengths, **sizes}
    values = model.values(sampling.samples[0])
    counts = {o.counts: len(members(values[o.counts])) for o in sampling.observations if o.counts}

    def written_out(node: Node) -> Node:
        match node:
            case Call("len", (Name(name),)) if name in lengths:
                return lengths[name]
            case Call("var" | "sd" as function, (Name(name),), ()) if name in lengths:
                gap = call("-", Entry(name, "i"), Reduction("mean", "j", Entry(name, "j")))
                squares = Reduction("sum", "i", call("^", gap, TWO))
                variance = call("/", squares, call("-", lengths[name], ONE))
                return variance if function == "var" else call("sqrt", variance)
            case Call("at", (Name(name), position)) if name in lengths:
                if position == lengths[name]:
                    return Entry(name, 0)  # the last, as Python's -1 is when counted from 1
        return map_children(node, written_out)

    statistic = written_out(estimator)
    statistic = unrolled(statistic, counts) if depends(statistic, counts) else statistic
    if free_indices(statistic):
        cause = f"The estimator '{plain(estimator)}' is not one number."
        raise ExerciseError(cause, "Ask about one entry, as in 'of: p_1'.")
    if not depends(statistic, {*counts, *(o.name for o in sampling.observations)}):
        observed = " or ".join(o.name for o in sampling.observations)
        cause = f"The estimator '{plain(estimator)}' holds none of the model's observations."
        raise ExerciseError(cause, f"Write it in terms of {observed}.")
    return statistic
