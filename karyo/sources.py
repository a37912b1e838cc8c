"""The options of the commands that read labelled images."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from inference.formats import FORMATS

if TYPE_CHECKING:
    from inference.formats.labels import Scheme

_OPTIONS = [
    click.option(
        "--from",
        "source_format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="The format to read, if the source holds several.",
    ),
    click.option("--first-number", type=click.IntRange(0, 1), help="The class number that means chromosome 1."),
    click.option("--label", "labels", multiple=True, metavar="LABEL=CLASS", help="The class of a label, or skip."),
    click.option("--group-by", metavar="REGEX", help="Its first group finds the case in an image's file name."),
]


def source_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def scheme_of(first_number: int | None, labels: tuple[str, ...]) -> "Scheme":
    from inference.formats.labels import Scheme

    if not all("=" in pair for pair in labels):
        raise click.BadParameter("Write it as LABEL=CLASS, such as nucleus=skip.", param_hint="--label")
    return Scheme(first_number, {label: known for label, _, known in (pair.rpartition("=") for pair in labels)})
