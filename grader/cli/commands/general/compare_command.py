from typing import IO

import click

from grader.cli.output import say, say_json
from grader.marking.kinds import DECLARABLE_KINDS


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("texts", nargs=-1, metavar="REFERENCE ANSWER")
@click.option("--batch", is_flag=True, help="Read JSON cases, one a line, from a file or stdin.")
@click.option(
    "--kind",
    metavar="KIND",
    help=f"One of {', '.join(DECLARABLE_KINDS[:-1])} or {DECLARABLE_KINDS[-1]}.",
)
@click.option("--symbols", metavar="JSON", help="""Names and ranges: '{"x": {"min": 0}}'.""")
@click.option(
    "--up-to", type=click.Choice(["constant", "factor"]), help="What the answer may differ by."
)
@click.option(
    "--wrt", multiple=True, metavar="NAME", help="The unknown, or what --up-to must be free of."
)
@click.option("--tolerance", metavar="SHARE", help="Relative, for numbers.  [default: 0.5%]")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(texts: tuple[str, ...], batch: bool, as_json: bool, **options: str | None) -> None:
    """Mark one answer against a reference.

    \b
    grader compare "2/3" "66.7%"
    grader compare "D/N" "1 - (N-D)/N"
    grader compare --batch cases.jsonl
    """
    if len(texts) not in ((0, 1) if batch else (2,)):
        raise click.UsageError("Give REFERENCE and ANSWER, or --batch and at most one FILE.")
    if batch:
        _compare_batch(click.File("rb").convert(texts[0] if texts else "-", None, None))
    else:
        _compare_one(texts[0], texts[1], options, as_json)


def _compare_one(
    reference: str, answer: str, options: dict[str, str | None], as_json: bool
) -> None:
    from grader.marking.batch import mark_typed_case, result_fields

    result = mark_typed_case(reference, answer, options)
    if as_json:
        say_json(result_fields(result))
        return
    read_as = result.read_as and f"Read as: {result.read_as}"
    for line in filter(None, (result.verdict, read_as, result.message, result.counter_example)):
        say(line)


def _compare_batch(source: IO[bytes]) -> None:
    from grader.errors import GraderError, Place, raise_all
    from grader.files import decode
    from grader.marking.batch import mark_lines

    faults = []
    for number, line in mark_lines(decode(source.read())):
        say_json(line)
        if line["verdict"] is None:
            place = Place(getattr(source, "name", "<stdin>"), number)
            faults.append(GraderError(str(line["message"]), "", place))
    raise_all(faults)
