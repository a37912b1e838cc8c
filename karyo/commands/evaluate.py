"""`karyo evaluate`."""

from dataclasses import replace
from typing import Any

import click

from karyo.running import planned, run_options


@click.command()
@run_options
@click.option("--folds", default=5, show_default=True, type=click.IntRange(2, 100))
@click.option("--fold", "only", multiple=True, type=click.IntRange(1), help="Run only this fold; may be repeated.")
@click.option("--by-chromosome", is_flag=True, help="Deal out single chromosomes, not cases. The figures are leaky.")
def command(folds: int, only: tuple[int, ...], by_chromosome: bool, **options: Any) -> None:
    """Measure a recipe by cross-validation, without a server.

    Each DATA is a folder, a ZIP file or a label file, in any format that imports. Writes metrics.json and
    predictions.csv to the folder --out. The same command resumes an interrupted run.
    """
    from inference.training.sources import in_folds

    if max(only, default=0) > folds:
        raise click.BadParameter(f"There are only {folds} folds.", param_hint="--fold")
    with planned(**options) as run:
        split = replace(run, examples=in_folds(run.examples, folds, options["seed"], by_chromosome))
        figures = split.evaluate(sorted(set(only)) or range(1, folds + 1), leaky=by_chromosome)
    click.echo(", ".join(f"{name} {figures[name]:.2%}" for name in ("accuracy", "precision", "recall", "f1")))
    if figures["leaky"]:
        click.secho("Leaky: one cell's chromosomes may be both learnt from and judged.", fg="yellow")
    if seen := figures["images_seen_by_base"]:
        click.secho(f"Too high: the model that was fine-tuned had learnt from {seen:,} of these images.", fg="yellow")
    click.echo(f"Results in {click.format_filename(run.out)}")
