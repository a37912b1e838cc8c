import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.cases.models import Cell
from annotation.iscn import check_against, draft
from annotation.iscn.cells import Reader
from annotation.review import presets, progress
from annotation.review.evidence import Seen
from annotation.review.models import Profile
from annotation.review.tally import tally
from tests.karyotypes import chromosomes

PROFILES = {fields["name"].split()[0]: Profile(**fields) for fields in presets.PROFILES}
DELETION, PH = "20=del(20)(q11.2q13.1)", "t(9;22)(q34;q11.2)"


class Study:
    """Each group is a number of cells, their sex chromosomes and their changes; `@A` names their culture.

    A group of a number and a tuple was only counted: its count, sex chromosomes and findings as noted.
    """

    def __init__(self, profile, *groups, stated="unknown"):
        self.profile, self.seen = PROFILES[profile], []
        reader = Reader([])
        for copies, *notes in groups:
            culture = notes.pop()[1:] if notes[-1][0] == "@" else ""
            for _ in range(copies):
                cell = Cell(number=len(self.seen) + 1, culture=culture, colony=str(len(self.seen)))
                if isinstance(notes[0], tuple):
                    self.seen.append(Seen(cell, "counted", notes[0][0], reader.notes(*notes[0]), 1))
                else:
                    held = reader.karyogram(cell_notes := chromosomes(*notes))
                    self.seen.append(Seen(cell, "karyotyped", len(cell_notes), held, 1, held.faults))
        self.tally = tally(self.seen, self.profile, stated)
        self.clones = [line.observed for line in self.tally.lines]
        self.result = self.clones and draft(self.clones, tumour=self.profile.rule == "tumour")
        self.apart = {each.name: each.level or len(each.cells) for each in self.tally.findings if not each.clonal}
        self.concerns = " ".join(progress.concerns(self.seen, self.tally, self.profile, stated))
        self.goals = {
            goal.name: (goal.done, goal.needed) for goal in progress.goals(self.seen, self.tally, self.profile)
        }


def test_random_losses_stay_out_of_the_clones_that_their_cells_belong_to():
    groups = (14, "XY", DELETION, "-7"), (2, "XY", DELETION, "-7", "-21"), (3, "XY", DELETION), (1, "X", DELETION)
    study = Study("Bone", *groups, stated="male")
    assert study.result == "46,XY,del(20)(q11.2q13.1)[4]/45,idem,-7[16]"
    assert [len(line.cells) for line in study.tally.lines] == [4, 16]
    assert study.apart == {"-21": 2, "-Y": 1}
    assert study.goals["Karyograms of line 1"] == (4, 2)
    assert study.concerns == ""


@pytest.mark.parametrize(
    ("groups", "result", "apart"),
    [
        ([(2, "XX", "+8"), (18, "XX")], "47,XX,+8[2]/46,XX[18]", {}),
        ([(3, "XX", "-7"), (17, "XX")], "45,XX,-7[3]/46,XX[17]", {}),
        ([(2, "XX", "-7"), (18, "XX")], "46,XX[20]", {"-7": 2}),
        ([(1, "XX", "+8"), (19, "XX")], "46,XX[19]", {"+8": 1}),
        ([(1, "XX", "+marker"), (19, "XX")], "46,XX[19]", {"+mar": 1}),
        ([(19, "XX", "+8"), (1, "XX")], "47,XX,+8[19]/46,XX[1]", {}),
        ([(5, "XX", "+8"), (1, "XX", "+8", "+8")], "47,XX,+8[6]", {"+8 (copy 2)": 1}),
        ([(2, "XX", "-7")], [], {"-7": 2}),
        ([(5, "XY", f"9={PH}"), (1, "XY", f"9=der(9){PH}", "-22")], f"46,XY,{PH}[5]", {f"der(9){PH}": 1, "-22": 1}),
        ([(5, "XY"), (1, "XXYY", *(f"+{n}" for n in range(1, 23) for _ in "ab"))], "46,XY[5]", {"4n, XXYY": 1}),
        ([(2, "XY"), (1, "XY", "+1"), (1, "X", *(f"-{n}" for n in range(2, 23)))], "46,XY[2]", {"+1": 1, "1n, X": 1}),
        ([(2, "XY"), (9, (46, "XY", ""))], "46,XY[2]", {}),
        ([(5, "XY"), (2, (47, "XY", "+8"))], "47,XY,+8[2]/46,XY[5]", {}),
    ],
)
def test_the_clone_rule(groups, result, apart):
    study = Study("Bone", *groups)
    assert (study.result, study.apart) == (result, apart)


@pytest.mark.parametrize(
    ("groups", "result", "apart"),
    [
        ([(5, "XY"), (14, (46, "", "")), (1, (45, "XY", "-3"))], "46,XY", {"-3": 1}),
        ([(1, "XX", "+21")], "47,XX,+21", {}),
        ([(19, "XX", "+21"), (1, "XX")], "47,XX,+21", {"no +21": 1}),
        ([(17, "XX", "+21"), (3, "XX")], "mos 47,XX,+21[17]/46,XX[3]", {}),
        ([(5, "XY", f"9={PH}"), (15, (46, "XY", ""))], f"46,XY,{PH}", {}),
        ([(2, "X"), (3, "XX"), (8, (45, "X", "")), (17, (46, "XX", ""))], "mos 45,X[10]/46,XX[20]", {}),
        ([(3, "XX", "X=i(X)(q10)"), (2, "XX"), (9, (46, "XX", ""))], "mos 46,X,i(X)(q10)[3]/46,XX[2]", {}),
        ([(18, "X"), (2, "XY")], "mos 45,X[18]/46,XY[2]", {}),
        ([(19, "XXY"), (1, "XX")], "47,XXY", {"XX": 1}),
        ([(9, (46, "XY", ""))], [], {}),
    ],
)
def test_the_constitutional_rule(groups, result, apart):
    study = Study("Blood", *groups)
    assert (study.result, study.apart) == (result, apart)


@pytest.mark.parametrize(
    ("abnormal", "result", "apart", "concern"),
    [
        ([(1, "XX", "+20", "@A")], "46,XX", {"+20": "I"}, ""),
        ([(3, "XX", "+20", "@A")], "46,XX", {"+20": "II"}, "Level II"),
        ([(1, "XX", "+20", "@A"), (1, "XX", "+20", "@a")], "46,XX", {"+20": "II"}, "Level II"),
        ([(20, "XX", "+20", "@A")], "mos 47,XX,+20[20]/46,XX[12]", {}, "Level II"),
        ([(3, "XX", "+20")], "46,XX", {"+20": "II"}, "II or III"),
        ([(1, "XX", "+20", "@A"), (1, "XX", "+20", "@B")], "mos 47,XX,+20[2]/46,XX[12]", {}, ""),
    ],
)
def test_only_level_three_is_prenatal_mosaicism(abnormal, result, apart, concern):
    study = Study("Amniotic", (6, "XX", "@A"), (6, "XX", "@B"), *abnormal)
    assert (study.result, study.apart) == (result, apart)
    assert concern in study.concerns
    assert bool(concern) == bool(study.concerns)


@pytest.mark.parametrize("culture", [["@A"], []])
def test_a_trisomy_of_the_only_culture_is_the_result(culture):
    study = Study("Amniotic", (14, "XX", "+21", *culture), (1, "XX", *culture))
    assert study.result == "47,XX,+21"
    assert study.goals["Cultures"] == (len(culture), 2)
    assert study.goals["Colonies"] == (15, 15)


@pytest.mark.parametrize(
    ("stated", "groups", "concern"),
    [
        ("female", [(3, "XY")], "there is a Y in cells 1, 2, 3"),
        ("male", [(9, "XY"), (1, "XX")], "two X and no Y in cell 10"),
        ("male", [(3, "X")], "no checked cell has a Y"),
        ("unknown", [(9, "XY"), (2, "XX")], "both sexes: cells 10, 11"),
        ("male", [(5, "XY"), (2, (47, "", ""))], "47 chromosomes were counted in cells 6, 7"),
        ("male", [(2, "XY", "6=short")], "Cell 1: Karyo cannot read"),
    ],
)
def test_what_a_signer_is_told(stated, groups, concern):
    assert concern in Study("Blood", *groups, stated=stated).concerns


def test_a_mark_that_cannot_be_read_keeps_its_cell_abnormal():
    assert Study("Bone", (2, "XY", "6=short"), (3, "XY")).result == "46,XY,?der(6)[2]/46,XY[3]"


CHANGES = ["+8", "+21", "-7", "-19", "+marker", "+unassigned", DELETION, f"9={PH}", "X=t(X;4)(q13;p15)", "1=odd", "+X"]
group = st.builds(
    lambda copies, sex, changes, culture: (copies, sex, *changes, culture),
    st.integers(1, 4),
    st.sampled_from(["XY", "XY", "XX", "X", "XXY"]),
    st.lists(st.sampled_from(CHANGES), max_size=3, unique=True),
    st.sampled_from(["@A", "@B"]),
)


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["Blood", "Amniotic", "Bone"]), st.lists(group, min_size=1, max_size=5))
def test_no_cell_is_lost_and_none_with_a_gain_or_rearrangement_counts_as_normal(profile, groups):
    study = Study(profile, *groups)
    found = study.tally
    placed = [each for line in found.lines for each in line.cells]
    assert sorted(each.cell.number for each in placed + found.outside) == [each.cell.number for each in study.seen]
    for line in found.lines:
        if line.karyotype in ("46,XX", "46,XY"):
            assert all(not each.complement.abnormal and each.count <= 46 for each in line.cells)
    if study.result:
        assert check_against(study.result, study.clones).verdict != "invalid"


@pytest.mark.parametrize(
    ("profile", "groups", "concern"),
    [
        ("Bone", [(1, "XY", "5=del(5)(q13q33)"), (1, "XY", "5=del(5)(q13q31)"), (18, "XY")], "1, 2, are tallied apart"),
        ("Bone", [(1, "XY", "+8"), (1, "XY", "+9"), (1, "XY")], "leaves out 2 of the 3 analysed cells"),
        ("Blood", [(1, "XY", "5=del(5)(p14)"), (4, "XY"), (15, (46, "XY", ""))], "cell 1 of only 5 analysed"),
        ("Amniotic", [(1, "XX", "+21", "@A"), (1, (47, "", ""), "@B"), (13, "XX", "@A")], "counted in cells 1, 2"),
        ("Blood", [(2, "X"), (2, "XX")], "-X is in cells 1, 2: too few"),
        ("Blood", [(1, "XY", "5=del(5)(p14)"), (19, "XY")], ""),
        ("Bone", [(1, "XY", "+8"), (1, "XY", "+9"), (18, "XY")], ""),
    ],
)
def test_a_normal_draft_that_may_hide_a_clone_is_pointed_out(profile, groups, concern):
    study = Study(profile, *groups)
    assert len(study.clones) == 1
    assert not study.clones[0].changes
    assert concern in study.concerns
    assert bool(concern) == bool(study.concerns)
