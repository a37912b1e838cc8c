from dataclasses import asdict
from json import dumps, loads

import cv2
import numpy as np
import pytest
import torch

from inference.cutouts import Cutouts
from inference.ensemble import cda, method, recipe
from inference.ensemble.lesson import SquaresLesson, warped
from inference.errors import InputError
from inference.recipes.catalogue import plan
from inference.recipes.parts import Options, Recipe
from inference.training.session import Session


def settings_of(name, **options):
    return plan(name, Options(**options)).members[0].settings


def test_the_papers_notation_gives_one_member_a_network():
    planned = plan(" cda(2) + STR(1)+ft(1) + CDA(1)", Options(seed=5))
    assert planned.name == "resnet50:CDA(2)+STR(1)+FT(1)+CDA(1)"
    assert [each.name for each in planned.members] == ["CDA 1", "CDA 2", "STR 1", "FT 1", "CDA 3"]
    assert [each.seed for each in planned.members] == [5, 6, 7, 8, 9]
    assert [each.settings["straighten"] for each in planned.members] == [False, False, True, False, False]
    assert Recipe.of(loads(dumps(asdict(planned)))) == planned == plan(planned.name, Options(seed=5))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("CDA", "is no part of an ensemble"),
        ("CDA(0)", "is no part of an ensemble"),
        ("CDA(1)+", "is no part of an ensemble"),
        ("Mixup(2)", "'Mixup\\(2\\)' is no part"),
        ("CDAst0(1)", "from 1 to 23"),
        ("CDA(20)+FT(20)", "at most 30 networks"),
        ("swin", "There is no recipe"),
    ],
)
def test_a_slip_in_the_notation_is_named(name, message):
    with pytest.raises(InputError, match=message):
        plan(name, Options())


def test_the_full_schedules_are_the_papers():
    resnet, swin = (method.schedule(settings_of(name), 100) for name in ("None(1)", "Swin:None(1)"))
    assert (resnet.optimiser, resnet.steps, resnet.rate_at(0, 1), resnet.rate_at(0.99, 1980)) == (
        "sgd",
        2000,
        1e-3,
        1e-3,
    )
    assert (swin.optimiser, swin.weight_decay, swin.patience, swin.check_every) == ("adamw", 0.03, 5, 100)
    assert swin.rate_at(0.5, 1000) == pytest.approx(5e-5)


@pytest.mark.parametrize("name", ["CDA(1)", "swin:CDA(1)"])
def test_a_schedule_cut_short_by_minutes_decays_within_them(name):
    schedule = method.schedule(settings_of(name, minutes=6), 2000)
    rates = [schedule.rate_at(schedule.share(seconds / 2, seconds), seconds // 2) for seconds in (60, 300, 360)]
    assert schedule.rate == rates[0] > rates[1] > rates[2] == 0


def test_any_backbone_can_be_named():
    assert settings_of("convnext_atto:CDA(1)") == settings_of("swin:CDA(1)") | {"backbone": "convnext_atto"}
    assert settings_of("CDA(1)", backbone="resnet18") == settings_of("CDA(1)") | {"backbone": "resnet18"}
    with pytest.raises(InputError, match="timm has no backbone 'resnot'"):
        method.build(settings_of("resnot:CDA(1)"), None)


def rods(count):
    """Class 0 is short and class 1 long."""
    labels = np.arange(count) % 2
    return [np.full((10 + 16 * label, 5), 150 + n, np.uint8) for n, label in enumerate(labels)], labels


@pytest.mark.parametrize(
    ("name", "size"), [("None", 24), ("CDAst8", 24 + 69), ("CDA", 576), ("STR", 576), ("FT", 1152)]
)
def test_each_method_has_the_training_set_that_its_estimate_counts(name, size):
    (member,) = plan(f"{name}(1)", Options()).members
    assert len(SquaresLesson(None, member.settings, *rods(24), 0).sources) == size
    assert recipe.seconds(member, 24) == pytest.approx(20 * size * recipe.SECONDS_AN_IMAGE)


def test_every_epoch_shows_the_same_images_in_another_order():
    lesson = SquaresLesson(None, settings_of("FT(1)") | {"side": 32, "batch": 48}, *rods(3), 0)

    def epoch(number):
        batches = [lesson.batch(3 * number + step, None) for step in range(3)]
        return [image.numpy().tobytes() for each in batches for image in warped(each["squares"], each["matrices"])]

    first, second = epoch(0), epoch(1)
    assert first != second
    assert sorted(first) == sorted(second)
    assert len(set(first)) == 144
    assert epoch(0) == first


def test_the_device_places_an_image_as_the_preview_does():
    square = cv2.GaussianBlur(cda.framed(np.tril(np.full((30, 12), 200, np.uint8)), 64), (5, 5), 0)
    matrix = cda.placement(square, 75, np.random.default_rng(0))
    with torch.autocast("cpu", torch.bfloat16):
        (image,) = warped(torch.from_numpy(square[None]), torch.from_numpy(cv2.invertAffineTransform(matrix)[None]))
    assert np.abs(image.numpy() - cda.placed(square, matrix)).max() < 3


@pytest.mark.parametrize("name", ["resnet50:STR(1)", "swin:CDAst8(1)"])
def test_a_network_learns_and_reads_the_chosen_rows(name, tmp_path):
    changes = {"backbone": "test_resnet", "side": 32, "batch": 16, "rate": 0.01}
    settings = settings_of(name) | changes | {"epochs": 2 if "STR" in name else 15}
    pixels, labels = rods(16)
    cells = [Cutouts([pixels[0], each], labels[n : n + 1], True, np.array([1])) for n, each in enumerate(pixels)]
    torch.manual_seed(0)
    network, reports = method.build(settings, None), []
    method.fit(network, settings, cells, Session(tmp_path, report=reports.append))
    chances = method.read(network.eval(), settings, cells)
    assert chances.shape == (16, 24)
    assert (chances.argmax(axis=1) != labels).sum() <= 1
    assert ("check" in reports[-1].figures) == name.startswith("swin")


def test_a_whole_cell_is_shown_at_one_scale_whatever_its_magnification():
    network, shown = method.build(settings_of("test_resnet:None(1)"), None).eval(), []
    network.register_forward_pre_hook(lambda _, squares: shown.append(cda.tight(squares[0][0].numpy()).shape))
    for zoom, one_cell in ((1, True), (3, True), (1, False)):
        pixels = [np.full((zoom * length, zoom * 10), 200, np.uint8) for length in [25, *[50] * 20]]
        method.read(network, settings_of("None(1)"), [Cutouts(pixels, np.zeros(0, int), one_cell, np.zeros(1, int))])
    assert shown == [(50, 20), (50, 20), (25, 10)]


def test_a_backbone_with_a_fixed_input_size_gets_that_size():
    settings = settings_of("test_vit:None(1)")
    cell = Cutouts(rods(2)[0], np.zeros(0, int), True, np.arange(2))
    assert method.read(method.build(settings, None).eval(), settings, [cell]).sum(axis=1) == pytest.approx([1, 1])
