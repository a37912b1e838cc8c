"""What a run would do and how long it would take, from its version's card alone."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from annotation.datasets.models import Version
from annotation.labs.errors import ConflictError
from annotation.registry import services as registry
from annotation.training.models import HeldOut, Run, Step, Task
from inference.errors import InputError
from inference.recipes import catalogue
from inference.recipes.parts import Options
from inference.splits import TEST, TRAIN, Place
from inference.training.examples import LEAST_CASES, check_enough

MOST_STEPS = 500
SECONDS_TO_START = 5
SECONDS_TO_PREPARE, SECONDS_TO_JUDGE = 0.01, 0.06
"""For each chromosome, on one processor core."""

Counts = Mapping[str, Any]


@dataclass(frozen=True)
class Plan:
    """Nothing of it is stored yet."""

    run: Run
    steps: list[Step]
    cores: int
    gpu: bool

    @property
    def seconds(self) -> float:
        return sum(step.estimate for step in self.steps)


def card_of(version: Version) -> Counts:
    if version.finished_at is None:
        raise ConflictError("This version is not frozen yet.")
    return version.card or {}


def plan(*, version: Version, recipe: str, options: Mapping[str, Any], held_out: str) -> Plan:
    """For the hardware of the lab's latest training worker; before there was one, for this machine's processor."""
    card, settings = card_of(version), Options(**options)
    chosen, base = catalogue.plan(recipe, settings), registry.live(version.lab_id)
    run = Run(lab_id=version.lab_id, version=version, held_out=held_out, base=base, leaks=card["leaks"])
    run.plan, run.options = asdict(chosen), asdict(settings)
    sides = {side["name"]: side for side in card["sides"]}
    check_enough(_rows(sides), run.holdout(None), run.judges(None))
    if settings.segmentation and not sides[TRAIN]["cells"]:
        raise InputError("Segmentation is learnt from whole cells, and this version has only crops. Train without it.")
    folds = range(1, version.folds + 1) if held_out == HeldOut.FOLDS else ()
    if (len(folds) + 1) * len(chosen.members) > MOST_STEPS:
        raise InputError(f"A run can train at most {MOST_STEPS} networks. Choose fewer members, or fewer folds.")

    worker = Step.objects.filter(lab_id=version.lab_id, cores__gt=0).values_list("cores", "gpu").last()
    cores, gpu = worker or (os.cpu_count() or 1, False)
    everything = card["whole"]["chromosomes"]
    folded = everything - sides[TEST]["chromosomes"]
    steps = []
    for fold in (None, *folds):
        judged = folded // version.folds if fold else sides[held_out]["chromosomes"] if not folds else 0
        learnt, prefix = (folded - judged, f"Fold {fold}: ") if fold else (sides[TRAIN]["chromosomes"], "")
        for number, member in enumerate(chosen.members):
            seconds = catalogue.estimate(member, learnt, cores, gpu)
            steps.append(Step(name=prefix + member.name, task=Task.TRAIN, fold=fold, member=number, estimate=seconds))
        name = prefix + ("Judging" if judged else "Assembling")
        steps.append(Step(name=name, task=Task.ASSEMBLE, fold=fold, estimate=judged * SECONDS_TO_JUDGE))
    steps.append(Step(name="Summing up", task=Task.SUM_UP, estimate=0))
    steps[0].estimate += everything * SECONDS_TO_PREPARE
    for step in steps:
        step.lab_id, step.run, step.estimate = run.lab_id, run, step.estimate + SECONDS_TO_START
    return Plan(run, steps, cores, gpu)


def _rows(sides: Mapping[str, Counts]) -> Iterator[tuple[str, str, Place]]:
    """Stand-ins for the chromosomes that the card counts. The worker checks the real ones, and the folds."""
    for name, side in sides.items():
        for case in range(min(max(side["patients"], side["crops"]), LEAST_CASES)):
            yield from ((str(case), each["label"], Place(name, None)) for each in side["classes"] if each["count"])
