import pytest

from annotation.iscn import Observed, check_against, draft
from inference.errors import InputError

DELETION = "del(6)(q15q23)"
MARROW = [Observed("XY", [], 3), Observed("XY", ["-13", DELETION], 12), Observed("XY", [DELETION], 5)]


@pytest.mark.parametrize(
    ("clones", "result"),
    [
        (MARROW, "46,XY,del(6)(q15q23)[5]/45,idem,-13[12]/46,XY[3]"),
        ([Observed("XX", [], 12), Observed("xx", [], 8)], "46,XX[20]"),
        ([Observed("XY", ["+4"], 2), Observed("XY", ["-Y"], 9)], "45,X,-Y[9]/47,XY,+4[2]"),
        (
            [Observed("XX", ["+4"], 9), Observed("XX", ["+6"], 2), Observed("XX", ["+6", "-X"], 3)],
            "47,XX,+6[2]/46,idem,-X[3]/47,XX,+4[9]",
        ),
        (
            [Observed("XY", ["mar", "+mar", DELETION, DELETION, "t(X;4)(q13;p15)", "+9", "+9", "dmin"], 4)],
            "50,Y,t(X;4)(q13;p15),del(6)(q15q23)x2,+9,+9,+2mar,dmin[4]",
        ),
        (
            [Observed("XX", ["+der(8)t(4;8)", "t(4;8)(q21;q22)"], 4)],
            "47,XX,t(4;8)(q21;q22),+der(8)t(4;8)(q21;q22)[4]",
        ),
        ([Observed("XXY", [], 9), Observed("XXY", ["-Y"], 4)], "46,XXYc,-Y[4]/47,XXYc[9]"),
        ([Observed("XX", ["+21c"], 9), Observed("XX", ["+21", "+21c"], 4)], "48,XX,+21c,+21[4]/47,XX,+21c[9]"),
        ([Observed("XXYY", ["-4"], 4, ploidy=4)], "91,XXYY,-4[4]"),
        ([Observed("XX", [f"+{n}" for n in range(1, 13)], 4)], "58<2n>,XX,+1,+2,+3,+4,+5,+6,+7,+8,+9,+10,+11,+12[4]"),
    ],
)
def test_a_tumour_draft(clones, result):
    assert draft(clones, tumour=True) == result
    assert check_against(result, clones).problems == ()


@pytest.mark.parametrize(
    ("clones", "result"),
    [
        ([Observed("XY", ["+18"], 20, count=47)], "47,XY,+18"),
        ([Observed("XY", ["+X"], 20)], "47,XXY"),
        ([Observed("XX", ["der(14;21)(q10;q10)", "+21"], 20)], "46,XX,der(14;21)(q10;q10),+21"),
        (
            [Observed("XX", [], 20), Observed("XX", ["-X"], 4), Observed("XX", ["i(X)(q10)"], 6)],
            "mos 46,X,i(X)(q10)[6]/45,X[4]/46,XX[20]",
        ),
        ([Observed("XX", [], 5), Observed("XY", [], 15)], "46,XY[15]/46,XX[5]"),
    ],
)
def test_a_constitutional_draft(clones, result):
    assert draft(clones, tumour=False) == result
    assert check_against(result, clones).problems == ()


@pytest.mark.parametrize(
    ("clones", "cause"),
    [
        ([], "no checked cells"),
        ([Observed("XX", ["short 6"], 4)], "cannot read"),
        ([Observed("XX", ["del(6)(q29)"], 4)], "no band q29"),
        ([Observed("XX", ["-Y"], 4)], "too few Y"),
        ([Observed("XX", ["-4"] * 3, 4)], "More copies"),
        ([Observed("XX", [], 4, count=47)], "47 chromosomes were counted"),
        ([Observed("XZ", [], 4)], "X and Y"),
        ([Observed("XX", [], 0)], "at least one cell"),
    ],
)
def test_no_draft_from_clones_that_make_no_sense(clones, cause):
    with pytest.raises(InputError, match=cause):
        draft(clones, tumour=True)


@pytest.mark.parametrize(
    "text",
    [
        "46,XY,del(6)(q15q23)[5]/45,sl,-13[12]/46,XY[3]",
        "45,xy,del(6)(q15q23),-13[12]/46,xy,del(6)[5]/46,xy[3]",
    ],
)
def test_any_spelling_of_the_clones_passes(text):
    assert check_against(text, MARROW).verdict == "valid"


def test_rob_and_der_are_the_same_chromosome():
    assert check_against("45,XX,rob(13;15)(q10;q10)", [Observed("XX", ["der(13;15)(q10;q10)"], 9)]).verdict == "valid"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("46,XY[3]", "leaves out 45,XY,del(6)(q15q23),-13[12]"),
        ("46,XY,del(6)(q15q23)[5]/45,idem,-13[12]", "leaves out 46,XY[3]"),
        ("46,XY,del(6)(q15q23)[5]/45,idem,-13[11]/46,XY[3]", "the tally has 12"),
        ("46,XY,del(6)(q15q23)[5]/45,idem,-14[12]/46,XY[3]", "No cell line"),
        ("46,XY,del(6)(q15q25)[5]/45,idem,-13[12]/46,XY[3]", "No cell line"),
        ("46,XX,del(6)(q15q23)[5]/45,idem,-13[12]/46,XY[3]", "No cell line"),
        ("45~46,XY,del(6)(q15q23)[cp17]/46,XY[3]", "leaves out 45,XY,del(6)(q15q23),-13[12]"),
        ("45~46,XY,del(6)(q15q23),-13,-14[cp17]/46,XY[3]", "No cell line"),
        ("46,XY,-13[12]", "makes 45"),
    ],
)
def test_a_result_that_differs_from_the_cells_is_invalid(text, cause):
    checked = check_against(text, MARROW)
    assert checked.verdict == "invalid"
    assert any(cause in problem.cause for problem in checked.problems)


@pytest.mark.parametrize(
    "text", ["45~46,XY,del(6)(q15q23),-13[cp17]/46,XY[3]", "46,XY,del(6)(pter→q15::q23→qter)[17]/46,XY[3]"]
)
def test_a_result_that_cannot_be_compared_exactly_is_unchecked(text):
    assert check_against(text, MARROW).verdict == "unchecked"
