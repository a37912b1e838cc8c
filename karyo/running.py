"""What `karyo train` and `karyo evaluate` have in common: the data, the recipe and the progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from inference.errors import InputError
from karyo.batches import out_option
from karyo.sources import scheme_of, source_options

if TYPE_CHECKING:
    from inference.training.offline import Run
    from inference.training.session import Progress

_OPTIONS: list[Callable[[Callable[..., None]], Callable[..., None]]] = [
    click.argument("data", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)),
    click.option(
        "--recipe",
        default="default",
        show_default=True,
        help="default, two-stage-mlp, or an ensemble such as 'CDA(3)+STR(3)+FT(3)' or 'swin:CDA(1)'.",
    ),
    out_option,
    click.option(
        "--model",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="The model to start from, in place of the bundled one.",
    ),
    click.option("--minutes", type=float, help="Train each network for at most this long."),
    click.option("--epochs", type=float, help="Train each network for at most this many epochs."),
    click.option("--seed", default=0, show_default=True),
    click.option("--members", default=1, show_default=True, help="default: how many classifiers to train."),
    click.option("--segmentation", is_flag=True, help="default: train the segmenter too."),
    click.option("--from-imagenet", is_flag=True, help="default: start from ImageNet weights."),
    click.option("--backbone", help="Ensembles: a timm architecture."),
    click.option(
        "--backbone-file",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="The backbone's weights as safetensors, in place of a download.",
    ),
    click.option("--features", help="two-stage-mlp: the feature set, c1 to c4."),
    click.option("--grouping", help="two-stage-mlp: how classes form the three groups."),
    click.option("--hidden", type=int, help="two-stage-mlp: hidden units."),
    click.option("--studies", is_flag=True, help="two-stage-mlp: also sweep hidden sizes and compare classifiers."),
    source_options,
]


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@contextmanager
def planned(
    *,
    data: tuple[Path, ...],
    recipe: str,
    out: Path,
    model: Path | None,
    backbone_file: Path | None,
    source_format: str | None,
    first_number: int | None,
    labels: tuple[str, ...],
    group_by: str | None,
    **options: Any,
) -> "Iterator[Run]":
    """A run with all its data on the train side. Mistakes in the recipe and the data show before torch loads."""
    from inference.formats.convert import unpacked
    from inference.formats.reading import read
    from inference.recipes.catalogue import plan
    from inference.recipes.parts import Options
    from inference.training.sources import of_set
    from inference.weights import BUNDLED, describe

    chosen = plan(recipe, Options(**{field.name: options[field.name] for field in fields(Options)}))
    describe(model or BUNDLED)
    try:
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".karyo-", dir=out) as scratch, _progress() as report:
            examples = []
            for number, path in enumerate(data):
                source = unpacked(path, Path(scratch, str(number)))
                reading = read(source, scheme_of(first_number, labels), source_format, group_by)
                examples += of_set(reading.labelled, str(number))
            chromosomes, cases = sum(len(each.chromosomes) for each in examples), {each.case for each in examples}
            click.echo(f"Images: {len(examples):,}, chromosomes: {chromosomes:,}, cases: {len(cases - {''}):,}")

            from inference.training.offline import Run

            yield Run(chosen, examples, model or BUNDLED, out, report, backbone_file)
    except OSError as error:
        raise InputError(f"Cannot write to {out}: {error.strerror}.") from error


@contextmanager
def _progress() -> "Iterator[Callable[[str, Progress], None]]":
    """A bar on a terminal; in a log, a line for each checkpoint."""
    from tqdm import tqdm

    with tqdm(total=1, leave=False, disable=None, bar_format="{desc} {percentage:3.0f}%|{bar}|") as bar:

        def report(stage: str, progress: "Progress") -> None:
            figures = [f"{name} {progress.figures[name]:.3f}" for name in _SHOWN if name in progress.figures]
            if progress.saved:
                line = ", ".join(
                    [f"{progress.share:.0%}", f"{progress.seconds:.0f} s", f"step {progress.steps}", *figures]
                )
                tqdm.write(f"{stage}: {line}")
            bar.set_description_str(stage, refresh=False)
            bar.update(progress.share - bar.n)

        yield report


_SHOWN = ("loss", "check", "data wait")
