"""`karyo convert`."""

from pathlib import Path

import click

from inference.formats import FORMATS
from karyo.sources import scheme_of, source_options


@click.command()
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.option("--to", required=True, type=click.Choice(FORMATS, case_sensitive=False), help="The format to write.")
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="Folder for the result.")
@source_options
def command(
    source: Path,
    to: str,
    out: Path,
    source_format: str | None,
    first_number: int | None,
    labels: tuple[str, ...],
    group_by: str | None,
) -> None:
    """Convert labelled images to another format, without a server.

    SOURCE is a folder, a ZIP file or one label file. If any record is bad, each is named and nothing is written.
    """
    from inference.formats.convert import convert

    scheme = scheme_of(first_number, labels)
    reading = convert(source, to, out, scheme=scheme, source_format=source_format, group_by=group_by)

    records = reading.labelled.records
    objects = sum(len(record.shapes) for record in records)
    cases = len({str(record.extras["case"]) for record in records if "case" in record.extras})
    click.echo(f"Read as {reading.format}. Images: {len(records):,}, objects: {objects:,}, cases: {cases:,}")
    for label, known in sorted(reading.classes.items()):
        if label != known:
            click.echo(f"  {label!r} is {known}: {reading.counts[label]:,}")
    if missing := [record.file_name for record in records if record.image is None]:
        click.secho(f"Images not found, and so not copied: {len(missing):,}, first {missing[0]!r}", fg="yellow")
    click.echo(f"Written as {to} to {click.format_filename(out)}")
