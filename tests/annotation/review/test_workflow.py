import pytest

from annotation.cases.models import Patient
from annotation.labs.models import AuditEvent
from annotation.review import presets

RESULT = "46,XY,del(5)(q13q33)[2]/46,XY[18]"


def edit_cell(desk, cell, **operation):
    revision = desk.client.get(f"/api/cells/{cell.pk}/karyogram/").json()["revision"]
    body = {"key": f"key{revision}", "revision": revision, "operation": operation or {"op": "band_level", "level": 550}}
    return desk.client.post(f"/api/cells/{cell.pk}/edits/", body).status_code


def test_only_what_a_person_accepted_counts(case, add_cell, analyst):
    for level in (None, None, "counted", "counted"):
        add_cell("+8", level=level)
    assert analyst.look()["result"] == ""
    for rejected in (add_cell("+8"), add_cell("+8")):
        analyst.client.patch(f"/api/cells/{rejected.pk}/", {"rejection": "Broken"})
    add_cell(level="analysed")
    review = analyst.look()
    assert (review["result"], review["findings"]) == ("46,XY[1]", [])
    assert [(goal["done"], goal["needed"]) for goal in review["goals"]] == [(3, 20), (1, 20), (0, 2)]
    assert review["concerns"] == ["47 chromosomes were counted in cells 3, 4, which no cell line explains."]


def test_the_number_of_queries_does_not_grow_with_the_cells(ready, analyst, django_assert_max_num_queries):
    with django_assert_max_num_queries(18):
        assert len(analyst.look()["cells"]) == 20


def test_the_result_follows_the_cells_until_it_is_edited_and_is_then_checked_against_them(ready, analyst, add_cell):
    assert (analyst.seen["result"], analyst.seen["verdict"]) == (RESULT, "valid")
    assert "deletion" in analyst.seen["explanation"][0]
    assert analyst.write(result=RESULT.lower().replace(",", ", "))["result"] == RESULT
    add_cell("5=del(5)(q13q33)")
    assert "the tally has 3" in analyst.look()["check"]["problems"][0]["cause"]
    assert "invalid" in analyst.step("analyse", 409)
    assert analyst.write(result="")["result"] == RESULT.replace("[2]", "[3]")


def test_notation_that_karyo_does_not_know_blocks_nothing(ready, analyst):
    assert analyst.write(result=f"{RESULT}.nuc ish(EGR1x1)[20/200]")["verdict"] == "unchecked"
    assert analyst.step("analyse")["stage"] == "analysed"


def test_an_override_takes_a_reason_and_lapses_with_the_result_or_the_tally(ready, analyst, add_cell):
    analyst.write(result="46,XY[18]")
    analyst.step("override", 400, verdict="valid", reason=" ")
    review = analyst.step("override", verdict="valid", reason="Artefact")
    assert (review["verdict"], review["override"]["reason"], review["blockers"]) == ("valid", "Artefact", [])
    assert analyst.write(result="46,XY[20]")["verdict"] == "invalid"
    assert analyst.step("override", verdict="valid", reason="Artefact")["verdict"] == "valid"
    add_cell("5=del(5)(q13q33)")
    assert analyst.look()["verdict"] == "invalid"
    analyst.write(result="")
    assert analyst.step("override", verdict="invalid", reason="Wrong band")["blockers"]
    assert analyst.step("override", verdict="valid", reason="It was right")["override"] is None


def test_a_colleagues_text_is_not_overwritten(analyst, desk_of, checker):
    other = desk_of(checker)
    analyst.write(interpretation="Mine")
    assert "Someone else" in other.write(409, interpretation="Theirs")
    assert other.look()["interpretation"] == "Mine"


def test_the_check_is_a_second_persons(ready, analyst, technologist, desk_of, checker, signer):
    second = desk_of(checker)
    assert "marked as analysed" in second.step("check", 409)
    second.step("analyse")
    analyst.step("check", 403)
    assert "second person" in second.step("check", 409)
    technologist.can_check = True
    technologist.save()
    assert "second person" in analyst.step("check", 409)
    assert "second person" in signer.step("sign", 409)
    assert signer.step("check")["second_check"]["by"] == "Director"


def test_a_case_is_returned_with_comments_that_must_be_answered(ready, analyst, desk_of, checker):
    analyst.step("analyse")
    second = desk_of(checker)
    second.step("return", 400)
    (comment,) = second.step("comment", cell=ready[0].pk, text="Test Patient's 5 is upside down")["comments"]
    assert "cell 1 has no answer" in second.step("check", 409)
    analyst.step("return", 403)
    assert second.step("return")["stage"] == "returned"
    assert edit_cell(analyst, ready[0]) == 200
    analyst.step("analyse", 409)
    analyst.step("answer", comment=comment["id"], text="Flipped")
    analyst.step("answer", 409, comment=comment["id"], text="Again")
    analyst.step("analyse")
    assert [step["action"] for step in second.step("check")["history"]] == ["analyse", "return", "analyse", "check"]
    assert "Test Patient" not in str(list(AuditEvent.objects.values_list("details")))


@pytest.mark.parametrize("what", ["cell", "text", "rejection", "patient"])
def test_an_edit_voids_the_check(checked, case, analyst, signer, what):
    if what == "cell":
        edit_cell(analyst, checked[0])
    elif what == "text":
        analyst.write(interpretation="Another")
    elif what == "rejection":
        analyst.client.patch(f"/api/cells/{checked[2].pk}/", {"rejection": "Broken"})
    else:
        Patient.objects.filter(pk=case.patient_id).update(name="Someone Else")
    assert (signer.look()["stage"], signer.seen["second_check"]) == ("open", None)
    signer.step("sign", 409, reason="Anyway")
    analyst.step("analyse")
    assert "second person" in signer.step("sign", 409, reason="Anyway")


def test_nobody_approves_what_they_have_not_seen(ready, analyst, desk_of, checker):
    analyst.step("analyse")
    second = desk_of(checker)
    edit_cell(analyst, ready[0])
    analyst.step("analyse")
    assert "has changed" in second.step("check", 409, fresh=False)


def test_signing_takes_the_grant_and_the_password_and_locks_the_case(checked, case, analyst, signer):
    analyst.step("sign", 403)
    assert "password" in signer.step("sign", 400, password="wrong")
    assert signer.step("sign")["stage"] == "signed"
    case.refresh_from_db()
    assert (case.stage, case.result, case.signed_at) == ("signed", RESULT, case.reported_at)
    assert edit_cell(analyst, checked[0]) == 409
    assert "is signed" in analyst.write(409, interpretation="Later")
    for name in ("analyse", "override", "comment", "return", "check", "sign", "preliminary"):
        signer.step(name, 409, verdict="valid", reason="Later", cell=checked[0].pk, text="Later")
    assert signer.client.delete(f"{signer.url}/").status_code == 409


def test_editing_a_profile_changes_only_open_cases(checked, analyst, signer):
    marrow = f"/api/profiles/{signer.seen['profile']['id']}/"
    assert analyst.client.patch(marrow, {"gain_cells": 3}).status_code == 403
    assert signer.client.patch(marrow, {"gain_cells": 3}).status_code == 200
    assert (signer.look()["stage"], signer.seen["result"]) == ("checked", RESULT)
    assert signer.write(interpretation="Another")["result"] == "46,XY[18]"


def test_a_specimen_has_one_profile_and_a_case_can_choose_another(signer, outsider, client_for):
    client = signer.client
    assert client.post("/api/profiles/", {"name": "bone MARROW"}).status_code == 400
    assert client.post("/api/profiles/", {"name": "Few", "count": 3}).status_code == 400
    former = signer.seen["profile"]["id"]
    own = client.post("/api/profiles/", {"name": "Marrow, 25", "count": 25, "specimens": ["bone_marrow"]}).json()["id"]
    assert signer.look()["goals"][0]["needed"] == 25
    assert signer.write(profile=former)["goals"][0]["needed"] == 20
    assert [client.delete(f"/api/profiles/{key}/").status_code for key in (own, former)] == [409, 409]
    signer.write(400, profile=client_for(outsider).get("/api/profiles/").json()[0]["id"])
    signer.write(profile=None)
    assert client.delete(f"/api/profiles/{former}/").status_code == 204


@pytest.mark.parametrize(
    ("query", "text", "words"),
    [
        ("symbol=del&points=20q13.1&points=20q11.2", "del(20)(q11.2q13.1)", "deletion"),
        ("symbol=t&points=22q11.2&points=9q34", "t(9;22)(q34;q11.2)", "translocation"),
        ("symbol=inv&points=16q22", "", "two breakpoints"),
        ("symbol=del&points=5q99&points=5q13", "", "no band q99"),
        ("text=DEL(5)(q13)", "del(5)(q13)", "deletion"),
        ("text=short", "", "cannot read"),
    ],
)
def test_a_change_is_written_from_its_breakpoints(api, query, text, words):
    answer = api.get(f"/api/iscn/change/?{query}").json()
    assert answer["text"] == text
    assert words in answer["meaning"] + answer["problem"]


def test_a_result_that_cannot_be_compared_must_name_what_the_cells_show(ready, analyst):
    review = analyst.write(result="46,XY,9qh+[20]")
    assert review["verdict"] == "unchecked"
    assert review["shortfalls"] == ["The cells show del(5)(q13q33), which the result does not name."]
    assert analyst.write(result="46,XY,del(5)(q13q33),9qh+[2]/46,XY,9qh+[18]")["shortfalls"] == []


def test_a_normal_interpretation_does_not_outlive_a_normal_result(add_cell, analyst):
    add_cell()
    assert analyst.write(interpretation=f"{presets.STOCK_TEXTS[0]['text']} Thank you.")["concerns"] == []
    for _ in range(2):
        add_cell("+8")
    assert "“Normal”, but the cells are abnormal" in analyst.look()["shortfalls"][-1]
    assert "“Normal”, but the culture failed" in analyst.write(failure="No growth")["shortfalls"][-1]
