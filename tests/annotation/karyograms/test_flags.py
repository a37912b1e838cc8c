import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from inference.geometry import point_at
from tests import bars


@pytest.fixture
def flagging(analyzer, make_cell, open_cell, run_jobs):
    """Opens a further cell, in which the model finds odd bands near the q end of these classes."""
    plain = list(analyzer.found)
    shades = iter(np.linspace(1, 0.9, 9))

    def make(*labels, **where):
        odd = {"doubts": ("structure",), "oddity": (0.7, 0.9)}
        analyzer.found = [replace(call, **odd) if call.label in labels else call for call in plain]
        cell = make_cell(bars.slide() * next(shades), **where)
        run_jobs()
        return open_cell(cell)

    return make


def odd_bands(chromosome):
    """From left to right in the spread."""
    return sorted(point_at(np.array(chromosome["axis"]), fraction)[0] for fraction in chromosome["oddity"])


def test_the_mark_stays_on_its_bands_through_a_flip_and_a_cut(flagging):
    editor = flagging("1")
    name = editor.one("1")
    assert [each["id"] for each in editor.view["chromosomes"] if each["flag"] or each["oddity"]] == [name]
    assert editor[name]["oddity"] == pytest.approx([0.7, 0.9], abs=1e-3)
    bands = odd_bands(editor[name])

    editor.do("flip", target=name, p_end=editor[name]["axis"][-1])
    assert editor[name]["oddity"] == pytest.approx([0.1, 0.3], abs=1e-3)

    editor.do("cut", id="tip", stroke=[[70, 180], [70, 220]])
    assert odd_bands(editor[name]) == pytest.approx(bands, abs=1)
    assert editor["tip"]["oddity"] is None

    editor.do("undo")
    editor.do("cut", id="tip", stroke=[[135, 180], [135, 220]])
    assert editor[name]["oddity"] is None
    editor.do("undo")
    assert odd_bands(editor[name]) == pytest.approx(bands, abs=0.1)


def test_a_flag_is_drawn_until_a_person_has_looked_and_names_no_abnormality(flagging):
    editor = flagging("1")
    name = editor.one("1")

    def sheet():
        return Image.open(io.BytesIO(editor.client.get(f"{editor.url}/karyogram.png").getvalue())).tobytes()

    before = sheet()
    editor.do("classify", targets=[name], label="1")
    assert (editor[name]["flag"], editor[name]["oddity"], editor[name]["abnormality"]) == (False, None, "")
    assert sheet() != before
    editor.do("undo")
    assert sheet() == before


def test_a_flag_that_recurs_in_the_case_comes_first(flagging, make_case):
    editor = flagging("1", "2")
    one, two = editor.one("1"), editor.one("2")
    assert set(editor.view["doubtful"][-2:]) == {one, two}

    flagging("1", case=make_case())
    rejected = flagging("1").cell
    rejected.rejection = "Broken spread"
    rejected.save(update_fields=["rejection"])
    passed, described = flagging("2"), flagging()
    passed.accept()
    described.do("abnormality", target=described.one("2"), text="del(2)(q33)")

    editor.reload()
    assert (editor[one]["also_in"], editor[two]["also_in"]) == (0, 2)
    assert (editor.view["doubtful"][0], editor.view["doubtful"][-1]) == (two, one)
