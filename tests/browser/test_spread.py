"""The tools that change shapes."""

from itertools import chain

import numpy as np
import pytest
from playwright.sync_api import expect

from inference.corrections.shapes import painted
from inference.geometry import point_at, resample
from inference.masks import Mask
from tests.browser.cells import across, border_of, called
from tests.browser.screen import mask_of
from tests.server import wait_for


def test_cutting_parts_a_touching_pair_and_the_model_classifies_both(show, slide):
    one, other = slide.touching()
    screen = show(slide.found(without=(one, other), plus=[called(one.mask | other.mask)]))
    expect(screen.page.locator("output")).to_contain_text("45 chromosomes")

    with screen.edit():
        screen.press("c")
        screen.stroke(border_of(one, other))

    assert screen.match(one.mask)[1] > 0.75
    assert screen.match(other.mask)[1] > 0.75
    expect(screen.page.locator("output")).to_contain_text("46 chromosomes")
    assert not any(each["pending"] for each in screen.settled()["chromosomes"])
    expect(screen.page.get_by_role("group", name="Alternatives")).to_contain_text("%")


def test_tracing_lifts_a_chromosome_out_of_a_crossing_and_both_keep_the_shared_pixels(show, slide):
    one, other = slide.crossing()
    screen = show(slide.found(without=(one, other), plus=[called(one.mask | other.mask)]))

    with screen.edit():
        screen.press("t")
        screen.stroke(resample(one.axis, 6) + 2)
    with screen.edit():
        *corners, end = screen.on_screen(resample(other.axis, 5))
        for corner in corners:
            screen.page.mouse.click(*corner)
        screen.page.mouse.dblclick(*end)

    (first, first_fit), (second, second_fit) = screen.match(one.mask), screen.match(other.mask)
    assert min(first_fit, second_fit) > 0.75
    assert mask_of(first).overlap(mask_of(second)) > 0.5 * one.mask.overlap(other.mask)
    assert screen.stored()["count"] == 46


def test_pieces_are_joined_by_a_drag_or_by_selecting_them(screen, slide):
    whole = slide.apart()[0]
    ends = [point_at(whole.axis, 0.2), point_at(whole.axis, 0.8)]
    with screen.edit():
        screen.press("c")
        screen.stroke(across(whole.axis, 0.5))
    assert screen.stored()["count"] == 47

    with screen.edit():
        screen.press("j")
        screen.stroke(ends)
    assert screen.stored()["count"] == 46
    assert screen.match(whole.mask)[1] > 0.85

    with screen.edit():
        screen.press("Control+z", "v")
    screen.click(ends[0])
    screen.page.keyboard.down("Shift")
    screen.click(ends[1])
    screen.page.keyboard.up("Shift")
    with screen.edit():
        screen.press("j")
    assert screen.history() == ["cut", "join", "undo", "join"]
    assert screen.stored()["count"] == 46


def test_stain_in_no_chromosome_is_pointed_out_added_and_deleted(show, slide):
    missed = slide.apart()[:2]
    screen = show(slide.found(without=missed))
    expect(screen.page.get_by_text("2 stained objects in no chromosome")).to_be_visible()

    with screen.edit():
        screen.click(point_at(missed[0].axis, 0.5), click_count=2)
    with screen.edit():
        screen.press("a")
        screen.click(point_at(missed[1].axis, 0.5))
    assert all(screen.match(each.mask)[1] > 0.75 for each in missed)
    assert screen.stored()["leftovers"] == []

    with screen.edit():
        screen.press("Delete")
    assert screen.match(missed[1].mask)[1] == 0
    assert screen.stored()["count"] == 45
    with screen.edit():
        screen.press("Shift+D")
        screen.click(point_at(missed[0].axis, 0.5))
    assert screen.match(missed[0].mask)[1] == 0
    assert screen.stored()["count"] == 44


def test_the_plus_beside_unclaimed_stain_adds_it_by_double_click_or_with_add(show, slide):
    missed = slide.apart()[:2]
    screen = show(slide.found(without=missed))
    corners = [max(chain(*each["outline"]), key=lambda at: at[0] - at[1]) for each in screen.stored()["leftovers"]]
    one, other = np.add(screen.on_screen(corners), (9, -9)).tolist()

    with screen.edit():
        screen.page.mouse.dblclick(*one)
    with screen.edit():
        screen.press("a")
        screen.page.mouse.click(*other)
    assert all(screen.match(each.mask)[1] > 0.75 for each in missed)


def test_the_spread_stays_put_when_a_notice_goes_but_follows_the_window(show, slide):
    screen = show(slide.found(without=slide.truth))
    notice = screen.page.get_by_text("No chromosome is outlined")
    expect(notice).to_be_visible()
    point = point_at(slide.apart()[0].axis, 0.5)
    before = screen.on_screen(point)

    with screen.edit():
        screen.press("a")
        screen.click(point)
    expect(notice).to_be_hidden()
    assert screen.on_screen(point) == before

    screen.page.set_viewport_size({"width": 1366, "height": 500})
    wait_for(lambda: screen.on_screen(point) != before, "the spread to fit the window")


def test_a_cell_is_annotated_from_nothing_with_polygon_brush_and_eraser(show, slide):
    screen = show(slide.found(without=slide.truth))
    expect(screen.page.get_by_text("No chromosome is outlined")).to_be_visible()
    x, y, *_ = slide.apart()[0].mask.box

    with screen.edit():
        screen.press("p")
        for corner in [(x, y), (x + 30, y), (x + 200, y + 200)]:
            screen.click(corner)
        screen.press("Backspace")
        screen.click((x + 30, y + 60))
        screen.click((x, y + 60))
        screen.press("Enter")
    square, fit = screen.match(Mask(x, y, np.ones((61, 31), bool)))
    assert fit > 0.85
    assert screen.stored()["accepted"] is None

    line = np.array([[x + 15, y + 55], [x + 15, y + 100]], np.float32)
    with screen.edit():
        screen.press("b", "]")
        screen.stroke(line)
    assert mask_of(screen.chromosome(square["id"])).holds(line).all()

    with screen.edit():
        screen.press("e")
        screen.stroke(line[1:] - [[0, 0], [0, 10]])
    assert mask_of(screen.chromosome(square["id"])).holds(line).tolist() == [True, False]

    other = slide.apart()[1]
    radius = int(screen.page.get_by_role("slider", name="Radius").get_attribute("aria-valuenow"))
    with screen.edit():
        screen.press("b")
        screen.stroke(resample(other.axis, 8))
    assert screen.stored()["count"] == 2
    assert screen.match(painted(other.axis, radius))[1] > 0.75


def test_gestures_that_make_no_sense_get_a_message_and_change_nothing(screen, slide):
    before = screen.stored()
    screen.press("Shift+Z")
    with screen.edit(400):
        screen.press("c")
        screen.stroke([(4, 4), (20, 8)])
    screen.says("cuts nothing")

    screen.drag(screen.on_screen([(100, 100), (300, 100)]), button="right")
    with screen.edit(400):
        screen.press("p")
        screen.stroke([(-90, 100), (-30, 100), (-30, 160), (-90, 160)])
    screen.says("outside the image")

    screen.press("c")
    start, _, end = screen.on_screen(across(slide.apart()[0].axis, 0.5))
    screen.page.mouse.move(*start)
    screen.page.mouse.down()
    screen.page.mouse.move(*end)
    screen.press("Escape")
    screen.page.mouse.up()
    screen.press("7")
    screen.says("Select a chromosome first")
    assert screen.stored() == before


def test_counting_by_clicks_and_accepting_the_count(screen, slide):
    points = [point_at(each.axis, 0.5) for each in slide.apart()[:4]]
    screen.press("k")
    for point in [*points, points[1]]:
        screen.click(point)
    expect(screen.page.locator("output")).to_contain_text("3 counted")

    screen.press("v")
    screen.accept()
    screen.says("You counted 3, but 46 are outlined")
    screen.press("k", "Enter")
    screen.page.wait_for_url("**/cases/*")
    wait_for(lambda: screen.stored()["accepted"], "the acceptance")

    stored = screen.stored()
    assert [mark["point"] for mark in stored["marks"]] == [pytest.approx(points[index], abs=1.5) for index in (0, 2, 3)]
    assert (stored["count"], stored["accepted"]["level"]) == (3, "counted")


def test_a_stroke_lands_on_the_same_pixels_at_any_zoom(screen, slide):
    target = point_at(slide.apart()[0].axis, 0.5)
    (fitted,) = screen.on_screen(target)
    hundred = np.ptp(screen.on_screen([(0, 0), (100, 0)]), axis=0)[0]
    screen.page.mouse.move(*fitted)
    for _ in range(4):
        screen.page.mouse.wheel(0, -120)
    wait_for(lambda: np.ptp(screen.on_screen([(0, 0), (100, 0)]), axis=0)[0] > 2.5 * hundred, "the zoom")
    assert screen.on_screen(target)[0] == pytest.approx(fitted, abs=2)
    screen.drag([fitted, (fitted[0] + 40, fitted[1] - 25)])
    assert screen.on_screen(target)[0] == pytest.approx((fitted[0] + 40, fitted[1] - 25), abs=2)

    with screen.edit():
        screen.press("k")
        screen.click(target)
    assert screen.stored()["marks"][0]["point"] == pytest.approx(target, abs=0.6)
    screen.press("z")
    assert screen.on_screen(target)[0] == pytest.approx(fitted, abs=0.5)
