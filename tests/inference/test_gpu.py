"""What only a GPU can show. Where there is one, the other tests of analysis and training run on it too."""

import numpy as np
import pytest
import torch

from inference.analyzer import Analyzer
from inference.synthetic import Style, spread
from inference.training.gpu import recorded

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no GPU")]


def test_a_gpu_finds_what_the_processor_finds(monkeypatch):
    grey, on_gpu = spread(11, style=Style(crossings=2))[0], Analyzer()
    found = on_gpu.analyze(grey).chromosomes
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    on_processor = Analyzer()
    expected = on_processor.analyze(grey).chromosomes
    assert (on_gpu.device.type, on_processor.device.type) == ("cuda", "cpu")
    assert len(found) == len(expected)
    for each in expected:
        assert min(np.abs(each.axis - other.axis).max() for other in found if other.label == each.label) < 4


def test_a_recorded_step_gives_the_gradients_of_each_new_batch():
    layer, batches = torch.nn.Linear(8, 1).cuda(), torch.randn(3, 5, 8).cuda()

    def step(batch):
        layer.zero_grad()
        total = layer(batch["x"]).sum()
        total.backward()
        return {"total": total.detach()}

    replay = recorded(step, {"x": batches[0]})
    for x in batches:
        assert replay({"x": x})["total"].item() == pytest.approx(layer(x).sum().item(), abs=1e-3)
        assert torch.allclose(layer.weight.grad[0], x.sum(0), atol=1e-3)
