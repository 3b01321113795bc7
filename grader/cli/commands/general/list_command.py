import click

from grader.cli.output import say_json


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
def command(as_json: bool) -> None:
    """List the exercises in the library."""
    from dataclasses import asdict
    from itertools import groupby

    from grader.exercise.spec.library import catalogue

    listings = catalogue()
    if as_json:
        say_json([asdict(listing) for listing in listings])
        return
    formatter = click.HelpFormatter()
    width = max((len(listing.name) for listing in listings), default=0)
    for topic, group in groupby(listings, key=lambda listing: listing.topic):
        with formatter.section(topic.capitalize()):
            formatter.write_dl([(listing.name.ljust(width), listing.summary) for listing in group])
    formatter.write_paragraph()
    formatter.write_text("Try one with `grader practice NAME`, or copy it with `grader new NAME`.")
    click.echo(formatter.getvalue(), nl=False)
