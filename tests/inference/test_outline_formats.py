import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pycocotools import mask as coco_masks

from inference.formats.polygons import filled, joined, traced
from inference.formats.rle import Rle, faults, masks
from inference.masks import Mask

pictures = arrays(bool, st.tuples(st.integers(1, 14), st.integers(1, 14)))
quick = settings(derandomize=True, deadline=None, max_examples=150)


@quick
@given(pictures, st.sampled_from([0, 3, 900]))
def test_run_lengths_are_those_of_pycocotools(pixels, border):
    pixels = np.pad(pixels, ((border, 0), (min(border, 40), border % 2)))
    height, width = pixels.shape
    rle = Rle.of(Mask.tight(pixels), width, height)
    assert rle.counts.encode() == coco_masks.encode(np.asfortranarray(pixels, np.uint8))["counts"]
    np.testing.assert_array_equal(rle.mask().crop((0, 0, width, height)), pixels)


@quick
@given(st.lists(pictures, min_size=1, max_size=5))
def test_masks_decoded_together_are_each_tight_and_their_own(several):
    wanted = [Mask.tight(pixels) for pixels in several]
    rles = [Rle.of(mask, *pixels.shape[::-1]) for mask, pixels in zip(wanted, several, strict=True)]
    assert [mask.to_bytes() for mask in masks(rles)] == [mask.to_bytes() for mask in wanted]


@quick
@given(pictures.filter(np.any), st.text(max_size=30))
def test_a_damaged_mask_is_named_and_spoils_no_neighbour(pixels, text):
    sound = Rle.of(Mask.tight(pixels), *pixels.shape[::-1])
    assert [index for index, _ in faults([sound, Rle(text, 1009, 1013), sound])] == [1]


@quick
@given(pictures.filter(np.any))
def test_polygons_keep_every_pixel_through_holes_and_parts(pixels):
    height, width = pixels.shape
    polygons = traced(Mask.tight(pixels))
    for form in (polygons, [joined(polygons)]):
        np.testing.assert_array_equal(filled(form, width, height).crop((0, 0, width, height)), pixels)
