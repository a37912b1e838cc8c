"""How many crops the first paper's straightening finds bent, and how many of those it rejects.

    KARYO_BENCH_CROPS=cirnet make bench ARGS=tests/benchmarks/test_straightening.py

Without a folder of crops on black, synthetic chromosomes stand in.
"""

import os
import time
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

from inference.ensemble.straightening import straighten
from inference.synthetic import spread


def test_straightening():
    if folder := os.environ.get("KARYO_BENCH_CROPS"):
        crops = [np.array(Image.open(path).convert("L")) for path in sorted(Path(folder).rglob("*.png"))]
    else:
        crops = [each.mask.pixels * np.uint8(200) for seed in range(5) for each in spread(seed)[1].chromosomes]
    started = time.process_time()
    outcomes = Counter(straighten(crop)[1] for crop in crops)
    bent, seconds = len(crops) - outcomes["straight"], time.process_time() - started
    print(f"\n{len(crops):,} crops: {bent:,} bent, {outcomes['rejected']:,} rejected, {seconds:.1f} s of CPU")
    assert outcomes["straightened"] > bent / 2
