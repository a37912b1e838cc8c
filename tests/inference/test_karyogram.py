from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.geometry import length, point_at
from inference.karyogram import ROWS, Arrow, Placed, arrange, draw, sprite, summary
from inference.karyogram.layout import Figure, rows_of
from inference.karyogram.lettering import Text
from inference.karyotype import LABELS, Chromosome
from inference.masks import Mask
from inference.synthetic import Style, spread

GREY, TRUTH = spread(1, style=Style(crossings=0, touching=0, debris=0))
CELL = TRUTH.chromosomes


def laid_out(placed):
    rows = rows_of([Figure(each, sprite(GREY, each), 15) for each in placed], 15)
    width, bottom = max(row.width for row in rows), 0
    for row in rows:
        bottom = row.move(0, bottom, width)
    return rows


def coloured(image):
    pixels = np.asarray(image).astype(int)
    return int((pixels[..., 0] - pixels[..., 2] > 80).sum())


def test_the_rows_hold_every_label_once_in_order():
    assert tuple(label for row in ROWS for label in row) == LABELS
    assert [row[0] for row in ROWS] == ["1", "6", "13", "19", "marker"]


def test_the_summary_counts_everything_and_is_no_iscn_result():
    assert summary(["Y", "1", "X", "marker", "X"]) == "5 chromosomes · XXY"
    assert summary(["unassigned"]) == "1 chromosome · no X or Y"
    assert summary([]) == "No chromosomes"


@pytest.mark.parametrize("straightened", [False, True])
def test_every_chromosome_stands_with_its_p_end_up(straightened):
    for chromosome in CELL:
        cut = sprite(GREY, Placed(chromosome, straightened=straightened))
        p, q = cut.locate(chromosome.axis[[0, -1]])
        assert p[0] == pytest.approx(q[0], abs=0.1)
        assert p[1] < cut.centromere[1] < q[1]
        assert cut.alpha.sum() / 255 == pytest.approx(chromosome.mask.area, rel=0.05)
        if straightened:
            assert q[1] - p[1] == pytest.approx(length(chromosome.axis), abs=0.1)


@pytest.mark.parametrize("straightened", [False, True])
def test_odd_bands_get_a_bracket_beside_them(straightened):
    flagged = replace(CELL[0], doubts=("structure",))
    odd = Placed(replace(flagged, oddity=(0.6, 0.9)), straightened=straightened)
    cut = sprite(GREY, odd)
    figure = Figure(odd, cut, 15)
    ends = cut.locate(np.array([point_at(flagged.axis, 0.6), point_at(flagged.axis, 0.9)])) - cut.centromere
    assert figure.bracket[[0, -1], 1] == pytest.approx(ends[:, 1], abs=1)
    assert figure.corner[0] + cut.alpha.shape[1] < figure.bracket[:, 0].min() < figure.right
    assert coloured(draw(GREY, [odd])) > coloured(draw(GREY, [replace(odd, chromosome=flagged)])) + 30


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 45), st.floats(-360, 360), st.booleans(), st.booleans())
def test_a_point_of_the_spread_is_found_again_in_the_sprite(index, angle, mirrored, straightened):
    chromosome = CELL[index]
    x, y = (chromosome.axis[8] + 2).round().astype(int)
    image = np.zeros(GREY.shape, np.uint8)
    image[y, x] = 255
    cut = sprite(image, Placed(chromosome, angle, mirrored, straightened))
    row, column = np.unravel_index(cut.pixels.argmax(), cut.pixels.shape)
    assert cut.locate(np.float32([[x, y]]))[0] == pytest.approx([column, row], abs=1.2)


def test_an_unturned_sprite_is_the_original_pixels():
    mask = CELL[0].mask
    cut = sprite(GREY, Placed(CELL[0], angle=0))
    np.testing.assert_allclose(cut.pixels[cut.alpha > 0], GREY[mask.window][mask.pixels], atol=1e-5)


def test_a_gain_a_loss_and_many_unassigned_objects_all_get_room():
    cell = [c for c in CELL if c.label != "7"] + [replace(CELL[0], label="21")] * 6
    cell += [replace(c, label="unassigned") for c in CELL] + [replace(CELL[20], label="marker")]
    rows = laid_out([Placed(c) for c in cell])
    copies = {label: sum(len(s.figures) for row in rows for s in row.slots if s.label == label) for label in LABELS}
    assert (copies["7"], copies["21"], copies["marker"], copies["unassigned"]) == (0, 8, 1, 46)
    assert "7" in [slot.label for slot in rows[1].slots]
    assert max(row.width for row in rows[4:]) <= max(row.width for row in rows[:4])
    for row in rows:
        figures = [figure for slot in row.slots for figure in slot.figures]
        assert {figure.y for figure in figures} == {row.centromere_line}
        assert all(a.x + a.right < b.x + b.left for a, b in pairwise(figures))


def test_a_changed_chromosome_stands_right_of_its_homologue():
    changed = replace(CELL[0], doubts=("structure",))
    ones = laid_out(arrange([changed, *CELL[1:]]))[0].slots[0].figures
    assert [figure.placed.chromosome is changed for figure in ones] == [False, True]


def test_the_sheet_shows_every_chromosome_at_full_size():
    blank = (np.asarray(draw(GREY, []).convert("L")) < 235).sum()
    inked = (np.asarray(draw(GREY, arrange(CELL)).convert("L")) < 235).sum()
    assert inked - blank == pytest.approx(sum(c.mask.area for c in CELL), rel=0.1)


def test_bright_chromosomes_stand_on_black():
    assert draw(GREY, arrange(CELL)).getpixel((0, 0)) == (255, 255, 255)
    assert draw(1 - GREY, arrange(CELL)).getpixel((0, 0)) == (0, 0, 0)


def test_labels_doubts_and_arrows_are_drawn_only_when_due():
    plain = arrange(CELL)
    assert coloured(draw(GREY, plain, reviewed=True)) == 0
    assert 0 < coloured(draw(GREY, plain)) < coloured(draw(GREY, plain, synthetic=True))
    doubtful = Placed(replace(CELL[0], doubts=("class",)))
    pointed = Placed(CELL[0], arrows=(Arrow((-5000, 0), tuple(CELL[0].axis[5]), "break"),))
    for first in (doubtful, pointed):
        sheet = draw(GREY, [first, *plain[1:]], reviewed=True)
        assert coloured(sheet) > 0
        assert sheet.width < 1200


def test_a_single_pixel_in_a_corner_can_be_drawn():
    speck = Chromosome(Mask(0, 0, np.ones((1, 1), bool)), np.float32([[0, -0.5], [0, 0.5]]), 0.5)
    assert draw(GREY, [Placed(speck), Placed(speck, straightened=True)]).height > draw(GREY, []).height


def test_long_text_wraps_and_loses_nothing():
    words = "Łódź Жук der(22)t(9;22)(q34;q11.2)→×2 " * 5
    text = Text(words, 14, 120)
    assert text.width <= 120
    assert "".join(text.lines).replace(" ", "") == words.replace(" ", "")


def test_a_character_that_no_font_has_shows_as_its_code():
    assert Text("a\U00013000", 14).lines == ["a[U+13000]"]
