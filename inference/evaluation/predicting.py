"""Running a model on what was held out."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from pycocotools.mask import iou
from scipy.optimize import linear_sum_assignment

from inference.analyzer import Analyzer
from inference.arrays import Indices
from inference.classification.assignment import likeliest_classes
from inference.devices import mixed_precision
from inference.errors import InputError
from inference.evaluation.predictions import CellRow, Predictions, Row
from inference.karyotype import CLASSES, Chromosome
from inference.recipes.default import PAIRS_EXPECTED
from inference.recipes.parts import Recipe
from inference.splits import Place
from inference.training.corpus import Corpus
from inference.training.examples import Example, Holdout, judged, learnt
from inference.training.session import Progress, Session

SUM_RULE = "Each chromosome alone"
MATCH = 0.5


def predict(model: Path, recipe: Recipe | None, corpus: Corpus, holdout: Holdout, session: Session) -> Predictions:
    """Classes given the true outlines and, for whole cells, the corrections that a full analysis would need."""
    analyzer, held = Analyzer(model), partial(judged, holdout=holdout)
    rows: list[Row] = []
    cells: list[CellRow] = []
    total = sum(len(batch.where(held)) for batch in corpus.batches)
    for batch, chosen, specimens in corpus.specimens(held):
        with torch.inference_mode(), mixed_precision(analyzer.device):
            opinions = analyzer.committee.opinions(specimens)
        fused = np.mean(opinions, axis=0)
        variants = {SUM_RULE: fused.argmax(axis=1)}
        variants[PAIRS_EXPECTED] = likeliest_classes(fused) if batch.one_cell else variants[SUM_RULE]
        if len(opinions) > 1:
            for number, (network, opinion) in enumerate(zip(analyzer.model.classifiers, opinions, strict=True), 1):
                variants[f"Member {number}: {network.name}"] = opinion.argmax(axis=1)
        everyone = batch.rows
        for n, (example, index) in enumerate(everyone[row] for row in chosen):
            rows.append(
                Row(
                    name=example.name,
                    index=index,
                    case=example.case,
                    abnormal=example.abnormal,
                    fold=holdout,
                    true=example.chromosomes[index].label,
                    predicted="",
                    probabilities=fused[n].astype(float).round(6).tolist(),
                    variants={title: CLASSES[classes[n]] for title, classes in variants.items()},
                )
            )
        if not batch.cell.loose and all(map(held, batch.examples[0].places)):
            cells.append(_analysed(analyzer, batch.examples[0]))
        session.report(Progress(len(rows) / total, 0, 0, {}, saved=False))
    if recipe is not None and rows:
        for title, classes in _studies(analyzer, corpus, holdout, held, session).items():
            for row, column in zip(rows, classes, strict=True):
                row["variants"][title] = CLASSES[column]
    for row in rows:
        row["predicted"] = row["variants"][PAIRS_EXPECTED if recipe is None else recipe.headline or SUM_RULE]
    return Predictions(rows=rows, cells=cells)


def _studies(
    analyzer: Analyzer, corpus: Corpus, holdout: Holdout, held: Callable[[Place], bool], session: Session
) -> dict[str, Indices]:
    """The second paper's ways of deciding that are for evaluation only."""
    network, module = analyzer.committee.members[0]
    if network.kind != "two-stage":
        return {}
    from inference.twostage.method import variants

    training = corpus.cutouts(partial(learnt, holdout=holdout))
    return variants(module, network.settings, training, corpus.cutouts(held), session)


def _analysed(analyzer: Analyzer, example: Example) -> CellRow:
    try:
        found: Sequence[Chromosome] = analyzer.analyze(example.grey()).chromosomes
    except InputError:
        found = []
    true = example.chromosomes
    boxes = [np.array(each, float).reshape(-1, 4) for each in ([c.box for c in true], [c.mask.box for c in found])]
    overlap = np.reshape(iou(*boxes, [0] * len(found)), (len(true), len(found)))
    same = np.array([c.label for c in true])[:, None] == np.array([c.label for c in found], str)
    # Two chromosomes that cross have nearly the same box, so the class breaks the tie.
    pairs = linear_sum_assignment(np.where(overlap >= MATCH, overlap + 0.1 * same, 0), maximize=True)
    matched = overlap[pairs] >= MATCH
    return CellRow(
        name=example.name,
        case=example.case,
        abnormal=example.abnormal,
        missed=len(true) - int(matched.sum()),
        spurious=len(found) - int(matched.sum()),
        wrong=int((matched & ~same[pairs]).sum()),
    )
