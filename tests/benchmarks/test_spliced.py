"""How many abnormal chromosomes are kept whole, when they are spliced from a cell's own and pasted back into it.

    KARYO_BENCH_IMAGES=FOLDER make bench ARGS=tests/benchmarks/test_spliced.py

Each image takes the next kind in turn. One counts as kept if an object's mask matches it at an IoU of 0.5, or of 0.75
for a translocation, which must not lose an arm. Without a folder, synthetic cells stand in.
"""

import os
from collections import Counter
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np

from inference import images
from inference.analyzer import Analyzer
from inference.geometry import bend, length, straighten
from inference.karyotype import ACROCENTRIC, CLASSES, CONFIDENT
from inference.masks import Mask
from inference.stain import EDGE, Stain
from inference.synthetic import spread
from inference.training.strips import joined

LEAST_IOU = {"marker": 0.5, "ring": 0.5, "Robertsonian": 0.75, "derivative": 0.75}
ACROSS = np.minimum((0.8 - np.abs(np.linspace(-0.8, 0.8, 26, dtype=np.float32))) / 0.15, 1)


def greys():
    if folder := os.environ.get("KARYO_BENCH_IMAGES"):
        return (images.read(path) for path in sorted(Path(folder).iterdir()) if path.suffix.lower() in images.SUFFIXES)
    return (spread(seed)[0] for seed in range(24))


def spliced(kind, stain, pair, rng):
    """The strip of the new chromosome, and those that it replaces."""
    width = stain.width
    shapes = [(round(length(each.axis) + width / 2), len(ACROSS)) for each in pair]
    one, other = (
        straighten(stain.density, each.axis, 0.8 * width, shape, width / 4) * ACROSS
        for each, shape in zip(pair, shapes, strict=True)
    )
    if kind == "marker":
        return joined([one[: int(rng.uniform(0.9, 1.6) * width)], one[-int(rng.uniform(0.9, 1.6) * width) :]]), []
    if kind == "ring":
        return one[len(one) // 5 : -len(one) // 5], []
    if kind == "derivative":
        kept, gained = int(len(one) * rng.uniform(0.6, 0.92)), int(len(other) * rng.uniform(0.25, 0.6))
        return joined([one[:kept], other[-gained:]]), pair[:1]
    cuts = [max(int(width / 4 + each.centromere * length(each.axis)) - 2, 0) for each in pair]
    return joined([one[cuts[0] :][::-1], other[cuts[1] :]]), pair


def path_for(kind, rows, width, rng):
    steps = np.linspace(0, 1, 32)
    if kind == "ring":
        path = np.clip(rows / 2 / np.pi, 0.55 * width, 1.3 * width) * np.exp(2j * np.pi * steps)
    else:
        path = np.exp(1j * (rng.uniform(0, 2 * np.pi) + rng.normal(0, 0.5) * steps)).cumsum() * (rows - width / 2) / 31
    return (path - path.mean()).view(float).reshape(-1, 2)


def with_one(kind, stain, chromosomes, rng):
    """The cell's stain with the new chromosome in a free place, and its mask. None if the cell does not allow it."""
    density, width = stain.density.copy(), stain.width
    _, blobs = cv2.connectedComponents(stain.stained.astype(np.uint8))
    blob = {id(each): blobs == np.median(blobs[each.mask.window][each.mask.pixels]) for each in chromosomes}
    classes = ACROCENTRIC if kind == "Robertsonian" else CLASSES
    donors = [
        each
        for each in chromosomes
        if each.score > CONFIDENT and each.label in classes and blob[id(each)].sum() < 1.2 * each.mask.area
    ]
    if len(donors) < 2:
        return None
    strip, replaced = spliced(kind, stain, [donors[index] for index in rng.permutation(len(donors))[:2]], rng)
    for each in replaced:
        density[cv2.dilate(blob[id(each)].astype(np.uint8), np.ones((7, 7))) > 0] = 0
    room = cv2.distanceTransform((density < EDGE).astype(np.uint8), cv2.DIST_L2, 3)
    for _ in range(400):
        near = chromosomes[rng.integers(len(chromosomes))].axis.mean(axis=0) + rng.normal(0, 3 * width, 2)
        axis = (path_for(kind, len(strip), width, rng) + near).astype(np.float32)
        inside = (axis > 2 * width).all() and (axis < np.array(density.shape[::-1]) - 2 * width).all()
        if inside and room[tuple(axis.astype(int).T[::-1])].min() > 0.8 * width:
            patch, x, y = bend(np.ascontiguousarray(strip, np.float32), axis, 0.8 * width, width / 4)
            under = density[y : y + len(patch), x : x + patch.shape[1]]
            np.maximum(under, patch, out=under)
            return density, Mask.tight(patch > EDGE, x, y)
    return None


def test_spliced_chromosomes_are_kept():
    analyzer, rng, tried, kept, silent = Analyzer(), np.random.default_rng(0), Counter(), Counter(), Counter()
    for grey, kind in zip(greys(), cycle(LEAST_IOU)):
        if made := with_one(kind, Stain.of(grey), analyzer.analyze(grey).chromosomes, rng):
            density, mask = made
            found = analyzer.analyze(1 - np.minimum(density / 3, 1))
            there = [(each, shared) for each in found.chromosomes if (shared := mask.overlap(each.mask))]
            whole = any(shared / (mask.area + each.mask.area - shared) >= LEAST_IOU[kind] for each, shared in there)
            tried[kind] += 1
            kept[kind] += whole
            silent[kind] += not (whole or found.notices or any(each.doubts for each, _ in there))
    assert tried
    print("\n| Kind | Pasted | Kept whole | Not kept, with no doubt on it and no notice |\n|---|---|---|---|")
    for kind, count in tried.items():
        print(f"| {kind} | {count} | {kept[kind]} | {silent[kind]} |")
