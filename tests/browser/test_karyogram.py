"""Arranging, annotating and accepting."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from inference.geometry import point_at
from tests.browser.cells import slide as drawn_slide
from tests.browser.screen import middle


def test_classes_are_typed_dragged_and_swapped(screen):
    (seven, _), (eight, _), (nine, other_nine) = screen.slot("7"), screen.slot("8"), screen.slot("9")
    screen.sprite(seven).click()
    for keys, label in [("21", "21"), ("1", "1"), ("x", "X"), ("m", "marker"), ("u", "unassigned"), ("5", "5")]:
        with screen.edit():
            screen.press(*keys)
        assert screen.chromosome(seven)["label"] == label
    screen.press("2", "3")
    screen.says("There is no class 23")

    with screen.edit():
        screen.drag([middle(screen.box(seven)), middle(screen.place("21").bounding_box())])
    assert len(screen.slot("21")) == 3
    assert len(screen.slot("7")) == 1
    expect(screen.place("21").get_by_role("option")).to_have_count(3)

    with screen.edit():
        screen.drag([middle(screen.box(nine)), middle(screen.box(other_nine))])
    assert screen.slot("9") == [other_nine, nine]

    with screen.edit():
        screen.page.keyboard.down("Shift")
        screen.drag([middle(screen.box(eight)), middle(screen.box(nine))])
        screen.page.keyboard.up("Shift")
    assert [screen.chromosome(name)["label"] for name in (eight, nine)] == ["9", "8"]

    screen.sprite(eight).click()
    screen.sprite(nine).click(modifiers=["Shift"])
    with screen.edit():
        screen.press("q")
    assert [screen.chromosome(name)["label"] for name in (eight, nine)] == ["8", "9"]


def test_enter_after_a_typed_class_does_not_accept_the_cell(screen):
    name = screen.slot("7")[0]
    screen.sprite(name).click()
    screen.page.wait_for_timeout(700)
    with screen.edit():
        screen.press("2", "Enter")
    assert screen.chromosome(name)["label"] == "2"
    assert screen.history() == ["classify"]


def test_a_chromosome_is_flipped_mirrored_rotated_straightened_and_its_centromere_moved(screen):
    name = screen.slot("2")[0]
    before = screen.chromosome(name)
    screen.sprite(name).click()

    def after(*keys):
        with screen.edit():
            screen.press(*keys)
        return screen.chromosome(name)

    def centromere():
        box, extent = screen.box(name), screen.chromosome(name)["extent"]
        scale = box["height"] / (extent["above"] + extent["below"])
        return box, box["x"] + extent["left"] * scale, box["y"] + extent["above"] * scale

    assert after("f")["axis"][0] == before["axis"][-1]
    with screen.edit():
        screen.sprite(name).dblclick()
    assert screen.chromosome(name)["axis"] == before["axis"]
    assert after(".")["angle"] % 360 == pytest.approx((before["angle"] + 5) % 360, abs=0.1)
    assert not after("r")["rotated"]

    box, x, y = centromere()
    with screen.edit():
        screen.drag([(x, box["y"] - 11), (x + 40, y - 40)])
    assert screen.chromosome(name)["angle"] % 360 == pytest.approx((before["angle"] + 45) % 360, abs=2)
    after("r")

    box, x, y = centromere()
    with screen.edit():
        screen.drag([(box["x"] - 9, y), (box["x"] - 9, box["y"] + 0.7 * box["height"])])
    assert screen.chromosome(name)["centromere_fraction"] == pytest.approx(0.7, abs=0.08)

    assert after("Shift+F")["mirrored"]
    with screen.page.expect_response("**/straight.png*"):
        assert after("s")["straightened"]
    with screen.edit():
        screen.press("g")
        box = screen.box(name)
        screen.page.mouse.click(middle(box)[0], box["y"] + 0.25 * box["height"])
    assert screen.chromosome(name)["centromere_fraction"] == pytest.approx(0.25, abs=0.06)
    with screen.edit():
        screen.click(point_at(np.array(before["axis"], np.float32), 0.5))
    assert screen.chromosome(name)["centromere_fraction"] == pytest.approx(0.5, abs=0.03)


def test_a_cut_in_the_karyogram_cuts_that_chromosome_in_the_spread(screen, slide):
    crossed, crossing = slide.crossing()
    name, untouched = screen.match(crossed.mask)[0]["id"], screen.match(crossing.mask)[0]
    box = screen.box(name)
    y = middle(box)[1]
    with screen.edit():
        screen.press("c")
        screen.drag([(box["x"] - 4, y), (box["x"] + box["width"] + 4, y)])
    assert screen.stored()["count"] == 47
    assert screen.match(crossed.mask)[1] < 0.7
    assert screen.chromosome(untouched["id"])["outline"] == untouched["outline"]

    # With Cut still in hand, a click selects, so that a typed class goes to the chromosome that was clicked.
    clicked = screen.slot("20")[0]
    screen.sprite(clicked).click()
    with screen.edit():
        screen.press("m")
    assert screen.slot("marker") == [clicked]


def test_selection_is_linked_both_ways(screen, slide):
    chosen = slide.apart()[0]
    name = screen.match(chosen.mask)[0]["id"]
    screen.click(point_at(chosen.axis, 0.5))
    expect(screen.selected).to_have_attribute("data-id", name)

    far = max(slide.apart(), key=lambda each: np.hypot(*(each.axis[0] - chosen.axis[0])))
    screen.press(*"++++++")
    assert not screen.shows(far)
    screen.sprite(screen.match(far.mask)[0]["id"]).click()
    assert screen.shows(far)


def test_tab_brings_a_doubt_into_view_while_the_pointer_rests_on_the_spread(show, slide):
    y = slide.of("Y")
    screen = show(slide.found([y], [replace(y, doubts=("class",))]))
    expect(screen.page.locator("output")).to_have_text("46 chromosomes · XY?")
    far = max(slide.apart(), key=lambda each: np.hypot(*(each.axis[0] - y.axis[0])))
    screen.click(point_at(far.axis, 0.5), click_count=2)
    assert not screen.shows(y)

    screen.press("Tab")
    assert screen.shows(y)
    with screen.edit():
        screen.press("Space")
    expect(screen.page.locator("output")).to_have_text("46 chromosomes · XY")


def test_tab_goes_through_doubts_and_enter_accepts_and_opens_the_next_cell(seed, open_cell, slide):
    doubts = [
        replace(slide.of("9"), label="8", score=0.6, probabilities={"8": 0.6, "9": 0.35}, doubts=("class",)),
        replace(slide.of("14"), score=0.4, probabilities={"14": 0.4, "15": 0.3}, doubts=("class",)),
    ]
    first, second = seed([slide.found((slide.of("9"), slide.of("14")), doubts), drawn_slide(2).found()])
    screen = open_cell(first)
    alternatives = screen.page.get_by_role("group", name="Alternatives")
    expect(screen.page.get_by_text("Unreviewed")).to_be_visible()

    screen.press("Tab")
    expect(alternatives).to_have_text("14 40%15 30%")
    screen.press("Tab")
    expect(alternatives).to_have_text("8 60%9 35%")
    screen.press("Shift+Tab")
    with screen.edit():
        screen.press("Space")
    with screen.edit():
        alternatives.get_by_role("button", name="9 35%").click()
    assert [screen.match(each.mask)[0]["label"] for each in doubts] == ["9", "14"]
    assert screen.stored()["doubtful"] == []

    # The next cell is loaded already, so it opens with no network.
    screen.page.wait_for_function(
        "(id) => performance.getEntries().some((e) => e.name.includes(`/${id}/display`))", arg=second
    )
    screen.page.context.set_offline(True)
    screen.accept()
    expect(screen.page.get_by_role("heading", name="Cell 2 of 2")).to_be_visible()
    screen.ready()
    with screen.edit():
        screen.page.context.set_offline(False)
    assert screen.stored()["accepted"]["level"] == "karyotyped"

    screen.press("PageUp")
    expect(screen.page.get_by_text("Karyotyped", exact=True)).to_be_visible()
    with screen.edit():
        screen.page.get_by_role("button", name="Other ways to accept").click()
        screen.page.get_by_role("menuitem", name="Withdraw").click()
    assert screen.stored()["accepted"] is None


def test_a_flag_shows_where_and_comes_first_if_it_recurs(seed, open_cell, slide):
    def flagged(drawn, label):
        return replace(drawn.of(label), doubts=("structure",), oddity=(0.6, 0.8))

    other, unsure = drawn_slide(2), replace(slide.of("9"), score=0.5, doubts=("class",))
    cells = [
        slide.found(without=[slide.of("5"), slide.of("9")], plus=[flagged(slide, "5"), unsure]),
        other.found(without=[other.of("5")], plus=[flagged(other, "5")]),
    ]
    screen = open_cell(seed(cells)[0])
    box = screen.box(screen.slot("5")[1])

    def bracket():
        """The rows beside the chromosome that have the warning's colour, as fractions of its height."""
        beside = box | {"x": box["x"] + box["width"] + 3, "width": 4}
        pixels = np.asarray(Image.open(io.BytesIO(screen.page.screenshot(clip=beside)))).astype(int)
        return np.flatnonzero((pixels[..., 0] - pixels[..., 2] > 150).any(axis=1)) / box["height"]

    assert bracket()[[0, -1]] == pytest.approx([0.6, 0.8], abs=0.08)
    screen.press("Tab")
    expect(screen.selected).to_have_accessible_name("Chromosome 5, doubtful, unusual bands")
    expect(screen.page.get_by_text("Unusual bands in the q arm, also in 1 other cell.")).to_be_visible()
    with screen.edit():
        screen.press("Space")
    assert not bracket().size


def test_the_model_keeps_a_persons_class_when_it_classifies_or_analyses_again(screen, slide):
    chosen = slide.of("1")
    screen.sprite(screen.match(chosen.mask)[0]["id"]).click()
    with screen.edit():
        screen.press("2", "0")
    for key in ("Shift+R", "Shift+A"):
        with screen.edit():
            screen.press(key)
        screen.settled()
        assert screen.match(chosen.mask)[0]["label"] == "20"
    assert screen.history() == ["classify", "reclassify", "analyse"]


def test_abnormality_arrow_note_and_band_level(screen):
    page, keyboard = screen.page, screen.page.keyboard
    name = screen.slot("20")[0]
    screen.sprite(name).click()
    with screen.edit():
        screen.press("d")
        page.get_by_role("textbox").press_sequentially("del(20)(q11.2q13.1)")
        keyboard.press("Enter")
    assert screen.chromosome(name)["abnormality"] == "del(20)(q11.2q13.1)"
    assert screen.slot("20")[-1] == name

    x, y = middle(screen.box(name))
    with screen.edit():
        screen.press("w")
        screen.drag([(x + 45, y), (x + 3, y)])
    (arrow,) = screen.stored()["marks"]
    assert (arrow["kind"], arrow["chromosome"]) == ("arrow", name)
    assert arrow["along"] == pytest.approx(0.5, abs=0.15)

    text = "<b>7</b> & culture B"
    screen.press("Shift+Z")
    with screen.edit():
        screen.press("n")
        screen.click((60, 30))
        page.get_by_role("textbox").fill(text)
        keyboard.press("Enter")
    with screen.edit():
        screen.press("v")
        screen.stroke([(60, 30), (100, 40)])
    note = screen.stored()["marks"][1]
    assert (note["text"], note["point"]) == (text, pytest.approx([100, 40], abs=2))
    with screen.edit():
        screen.click(note["point"])
        screen.press("Delete")
    assert screen.stored()["marks"] == [arrow]

    with screen.edit():
        page.get_by_role("button", name="More").click()
        page.get_by_role("menuitem", name="550").click()
    assert screen.stored()["band_level"] == 550
