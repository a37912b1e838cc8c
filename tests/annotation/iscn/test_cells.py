import pytest

from annotation.iscn import Observed, check, check_against, draft, karyotype_of
from annotation.iscn.cells import Reader
from annotation.iscn.composing import compose
from inference.errors import InputError
from tests.karyotypes import chromosomes

PH = "t(9;22)(q34;q11.2)"


def written(complement, usual="XY", tumour=True):
    changes = [str(change) for change in complement.changes(usual)]
    return karyotype_of(Observed(complement.origin(usual), changes, 1, complement.ploidy), tumour=tumour)


def read(*notes):
    cell = chromosomes(*notes)
    return Reader(mark for _, mark in cell).karyogram(cell)


@pytest.mark.parametrize(
    ("notes", "result"),
    [
        (["XY"], "46,XY"),
        (["X"], "45,X,-Y"),
        (["XXY", "+21", "-7"], "47,XY,+X,-7,+21"),
        (["XY", "+marker", "+marker"], "48,XY,+2mar"),
        (["XY", "20=DEL(20)(q11.2q13.1)", "-20"], "45,XY,-20,del(20)(q11.2q13.1)"),
        (["XY", "+5", "5=del(5)(q13)"], "47,XY,+del(5)(q13)"),
        (["XY", f"9={PH}", f"22={PH}"], f"46,XY,{PH}"),
        (["XY", f"22={PH}"], f"46,XY,{PH}"),
        (["XY", f"9=der(9){PH}", "22=der(22)t(9;22)"], f"46,XY,{PH}"),
        (["XY", f"22=der(22){PH}"], f"46,XY,der(22){PH}"),
        (["XY", "+22", f"9={PH}", f"22={PH}", "22=t(9;22)"], f"47,XY,{PH},+der(22){PH}"),
        (["XX", "-14", "13=rob(13;14)(q10;q10)"], "45,XX,rob(13;14)(q10;q10)"),
        (["XX", "14=der(14;21)(q10;q10)"], "46,XX,der(14;21)(q10;q10),+21"),
        (["XX", "X=i(X)(q10)"], "46,X,i(X)(q10)"),
        (["XY", "X=t(X;1)(q28;q21)"], "46,Y,t(X;1)(q28;q21)"),
        (["XY", "+21", "21=+21"], "47,XY,+21"),
        (["XY", "-7", "7=-7"], "45,XY,-7"),
        (["XY", "9=inv(9)(p12q13)c"], "46,XY,inv(9)(p12q13)c"),
        (["XY", "+marker", "marker=r"], "47,XY,+r"),
        (["XXY", *(f"+{number}" for number in range(1, 23))], "69,XXY"),
    ],
)
def test_a_cells_chromosomes_give_its_karyotype(notes, result):
    complement = read(*notes)
    assert (written(complement), complement.faults) == (result, ())
    assert check(result).verdict == "valid"


@pytest.mark.parametrize(
    ("notes", "result", "fault"),
    [
        (["XY", "20=short?"], "46,XY,?der(20)", "cannot read"),
        (["XY", "20=del(20)(q19)"], "46,XY,?der(20)", "no band q19"),
        (["XY", "19=del(20)(q11.2)"], "46,XY,?der(19)", "on a chromosome 19"),
        (["XY", "7=-7"], "46,XY,?der(7)", "number of copies"),
        (["XY", "8=+8"], "46,XY,?der(8)", "number of copies"),
        (["XY", "+unassigned"], "47,XY,+mar", "no class"),
        (["XY", "-9", "-9", f"22={PH}"], f"44,XY,-9,-9,der(22){PH}", "none left"),
    ],
)
def test_a_mark_that_cannot_be_used_leaves_the_cell_abnormal(notes, result, fault):
    complement = read(*notes)
    assert written(complement) == result
    assert fault in complement.faults[0]


def test_notes_from_the_microscope_must_account_for_the_count():
    reader = Reader([])
    assert written(reader.notes(45, "X", ""), "XX", tumour=False) == "45,X"
    assert written(reader.notes(48, "XY", "+mar, +21")) == "48,XY,+21,+mar"
    assert reader.notes(47, "XY", "") is None
    assert reader.notes(46, "", "") is None


def test_cells_that_share_changes_with_no_two_alike_are_a_composite():
    changes = (["del(5)(q13q33)", "-7"], ["del(5)(q13q33)", "+8"], ["del(5)(q13q33)", "+8", "+mar"], ["-7", "+mar"])
    clones = [*(Observed("XX", each, 1) for each in changes), Observed("XX", [], 5)]
    result = draft(clones, tumour=True)
    assert result == "45~48,XX,del(5)(q13q33),-7,+8,+mar[cp4]/46,XX[5]"
    assert check_against(result, clones).verdict == "unchecked"


@pytest.mark.parametrize(
    ("symbol", "points", "change"),
    [
        ("del", [("20", "q13.1"), ("20", "q11.2")], "del(20)(q11.2q13.1)"),
        ("inv", [("16", "q22"), ("16", "p13.1")], "inv(16)(p13.1q22)"),
        ("t", [("22", "q11.2"), ("9", "q34")], PH),
        ("t", [("3", "q26"), ("3", "q21")], "t(3;3)(q21;q26)"),
        ("i", [("17", "q21")], "i(17)(q10)"),
        ("rob", [("21", "q21"), ("14", "q13")], "rob(14;21)(q10;q10)"),
        ("ins", [("11", "q23"), ("10", "p13"), ("10", "p12")], "ins(11;10)(q23;p13p12)"),
    ],
)
def test_picked_breakpoints_are_written_in_order(symbol, points, change):
    assert compose(symbol, points) == change


def test_too_few_breakpoints_are_explained():
    with pytest.raises(InputError, match="two breakpoints"):
        compose("inv", [("3", "q21")])


def test_an_extra_derivative_may_follow_its_translocation():
    assert check("47,XY,t(6;11)(q27;q23),+der(6)t(6;11)").verdict == "valid"
    assert check("47,XY,+der(6)t(6;11)(q27;q23),t(6;11)").verdict == "valid"
