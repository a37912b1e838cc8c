import pytest
import torch

from inference.devices import best_device
from inference.training import loop
from inference.training.optimisers import Schedule
from inference.training.session import Session


class Doubling:
    def __init__(self):
        torch.manual_seed(0)
        self.network, self.seen = torch.nn.Linear(32, 32), torch.zeros(150, device=best_device())

    def batch(self, step, rng):
        return {"x": torch.from_numpy(rng.standard_normal((64, 32), "float32")), "step": torch.tensor([step])}

    def losses(self, batch):
        self.seen.index_fill_(0, batch["step"], 1)
        return {"error": (self.network(batch["x"]).float() - 2 * batch["x"]).square().mean()}

    @property
    def error(self):
        return float((self.network.weight.detach().cpu() - 2 * torch.eye(32)).abs().max())


@pytest.mark.parametrize(("optimiser", "rate"), [("muon", 0.1), ("adamw", 0.1), ("sgd", 1.0)])
def test_each_optimiser_learns(tmp_path, optimiser, rate):
    lesson, reports = Doubling(), []
    schedule = Schedule(rate, steps=150, optimiser=optimiser, weight_decay=0, warm_up=5, averaged=False)
    loop.train(lesson, schedule, Session(tmp_path, report=reports.append))
    assert lesson.error < 0.1
    assert (reports[-1].share, reports[-1].steps, reports[-1].saved) == (1, 150, True)


def test_an_interrupted_run_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "REPORT_SECONDS", 0)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)

    def interrupt(progress):
        if progress.steps == 7:
            raise KeyboardInterrupt

    first, second = Doubling(), Doubling()
    with pytest.raises(KeyboardInterrupt):
        loop.train(first, Schedule(0.1, steps=10, warm_up=1), Session(tmp_path, report=interrupt))
    loop.train(second, Schedule(0, steps=10, averaged=False), Session(tmp_path))
    assert second.seen.nonzero().flatten().tolist() == [7, 8, 9]
    assert torch.equal(second.network.weight, first.network.weight)


def test_the_best_check_is_kept(tmp_path):
    lesson, figures, weights = Doubling(), iter([1, 3, 2]), []

    def check():
        weights.append(lesson.network.weight.clone())
        return next(figures)

    loop.train(lesson, Schedule(0.1, steps=6, averaged=False, keep_best=True, check_every=2), Session(tmp_path), check)
    assert torch.equal(lesson.network.weight, weights[1])
    assert not torch.equal(weights[1], weights[2])
