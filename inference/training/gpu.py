"""Keeping a GPU busy with small networks."""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor

Batch = dict[str, Tensor]
Step = Callable[[Batch], Batch]

REMEMBERED = 100


def recorded(step: Step, example: Batch) -> Step:
    """`step` as a CUDA graph, since launching its thousands of small kernels takes longer than running them.

    It may not read values back from the GPU. Each call overwrites the result of the last.
    """
    inputs = {name: value.clone() for name, value in example.items()}
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream), torch.backends.cudnn.flags(enabled=True, benchmark=True):
        step(inputs)  # Chooses the kernels, which cannot happen while recording.
        step(inputs)
        # Another thread is pinning the next batches meanwhile.
        with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
            outputs = step(inputs)
    torch.cuda.current_stream().wait_stream(stream)

    def replay(batch: Batch) -> Batch:
        for name, value in batch.items():
            inputs[name].copy_(value)
        graph.replay()
        return outputs

    return replay


def echoed(batches: Iterator[Batch], uses: int, seed: int) -> Iterator[Batch]:
    """Each batch, and after it `uses` - 1 recent ones again: processors cut samples slower than a GPU learns them."""
    recent: deque[Batch] = deque(maxlen=REMEMBERED if uses > 1 else 1)
    rng = np.random.default_rng(seed)
    for batch in batches:
        recent.append(batch)
        yield batch
        yield from (recent[index] for index in rng.integers(len(recent), size=uses - 1))
