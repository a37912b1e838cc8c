"""`karyo train`."""

from dataclasses import replace
from typing import Any

import click

from inference.errors import InputError
from inference.weights import MANIFEST
from karyo.running import planned, run_options


@click.command()
@run_options
@click.option("--synthetic", default=0, type=click.IntRange(0, 1000), help="Add this many drawn spreads.")
def command(synthetic: int, **options: Any) -> None:
    """Train a model on labelled cells or crops, without a server.

    Each DATA is a folder, a ZIP file or a label file, in any format that imports. The model is written to the folder
    --out, for `karyo analyze --model`. The same command resumes an interrupted run.
    """
    from inference.training import sources

    if (options["out"] / MANIFEST).exists():
        raise InputError(f"{options['out']} holds a model, which would be lost. Choose another folder.")
    with planned(**options) as run:
        replace(run, examples=[*run.examples, *sources.synthetic(synthetic)]).train()
    click.echo(f"The model is in {click.format_filename(run.out)}")
