import io
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.cases.intake.dates import read_date
from annotation.cases.intake.spreadsheet import MAX_ROWS
from annotation.cases.models import Case, Patient
from inference.errors import InputError
from inference.spreadsheets import csv_lines, escaped, unescaped

CLEAN = """Accession,Record number,Name,Date of birth,Sex,Specimen,Urgency
BM-1,007,Zoë Müller,1980-02-29,female,bone marrow,urgent
B-2,007,Zoë Müller,1980-02-29,female,blood,routine
B-3,,Li Na,2001-03-04,male,blood,
"""
AS_SAVED = {
    "clean": CLEAN,
    "excel": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "semicolons": "sep=;\n"
    + CLEAN.replace(",", ";").replace("1980-02-29", "29.02.1980").replace("2001-03-04", "4.3.2001"),
    "tabs": CLEAN.replace(",", "\t").replace("1980-02-29", "2/29/1980 0:00").replace("2001-03-04", "3/4/01"),
    "report": "Requests, week 9\n,,\n" + CLEAN.replace("\nB-3", "\n,,,,,,\nB-3") + "Total,3\n",
    "typed": """ Case No. ,MRN,First name,Surname,DOB (d/m/y),Gender,Sample type,Priority,Ward,,
BM-1 ,"=""007\""",Zoe\u0308,Müller,29-Feb-1980,F,BM,URGENT,4b,,
B-2,'007,Zoë,Müller,"Feb 29, 1980",f,Peripheral\u00a0Blood,normal,,,
B-3,N/A,Li,Na,20010304,M,pb,-
""",
}
COLUMNS = (
    "accession",
    "patient__identifier",
    "patient__name",
    "patient__birth_date",
    "patient__sex",
    "specimen",
    "urgency",
)
STORED = [
    ("BM-1", "007", "Zoë Müller", date(1980, 2, 29), "female", "bone_marrow", "urgent"),
    ("B-2", "007", "Zoë Müller", date(1980, 2, 29), "female", "blood", "routine"),
    ("B-3", "", "Li Na", date(2001, 3, 4), "male", "blood", "routine"),
]


@pytest.fixture
def send(api):
    def send_(content, client=api, **options):
        file = io.BytesIO(content.encode() if isinstance(content, str) else content)
        return client.post("/api/cases/import/", {"file": file, **options}, format="multipart")

    return send_


def stored(**conditions):
    return list(Case.objects.filter(**conditions).order_by("pk").values_list(*COLUMNS))


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_file_as_it_is_really_saved_gives_the_same_cases(send, form):
    assert send(AS_SAVED[form]).status_code == 201
    assert stored() == STORED
    assert Patient.objects.count() == 2


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_another_encoding_is_asked_for_and_never_guessed(send, encoding):
    assert "encoding" in send(CLEAN.encode(encoding)).data["fields"]
    send(CLEAN.encode(encoding), encoding=encoding)
    assert stored() == STORED


def test_dates_that_can_be_read_both_ways_are_asked_about(send):
    text = "Accession,Born\nA,01/02/1980\n"
    assert "Line 2" in send(text).data["fields"]["date_order"]
    send(text, date_order="month_first")
    assert Patient.objects.get().birth_date == date(1980, 1, 2)


@pytest.mark.parametrize("text", ["29221", "1980", "Feb 1980", "31/02/1980", "1980-13-01", "soon", "1-2-3", "a/b/c"])
def test_what_is_no_whole_date_is_refused(text):
    with pytest.raises(InputError):
        read_date(text, "day_first", date(2027, 1, 5))


def test_a_preview_stores_nothing_and_a_second_import_adds_nothing(send):
    preview = send(AS_SAVED["typed"], preview=True).data
    assert (preview["new"], preview["unused_columns"], stored()) == (3, ["Ward"], [])
    send(CLEAN)
    assert send(CLEAN).data.items() >= {"new": 0, "known": 3}.items()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("B-4,007,Someone Else", "on file with the name"),
        ("B-3,,Another", "also on line 4"),
        ("B-4,1.23457E+11", "rounded a long number"),
        ("B-4,,Lee, Ann,1980-01-01,female,blood,routine", "more cells than the header"),
        ("B-4,,,,,saliva", "specimen saliva is unknown"),
        ("B-4,,,2999-01-01", "between 1900 and today"),
        (",8,Nobody", "no accession number"),
        ("#REF!,8", "#REF!"),
        ("B-4,8,\x1b[32mLee", "control character U+001B"),
        ('B-4,8,"Lee\nB-5,9,Kim', "quotation marks"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_imported(send, row, cause):
    detail = send(f"{CLEAN}{row}\n").data["detail"]
    assert "Line 5" in detail
    assert cause in detail
    assert not Patient.objects.exists()


def test_a_known_patient_gains_details_and_a_known_case_keeps_its_patient(api, send, technologist):
    api.post("/api/cases/", {"accession": "Old", "patient": {"identifier": "007", "name": "Müller, Zoë"}})
    assert "other details of its patient" in send("Accession,MRN\nold,008\n").data["detail"]
    send(f"Accession,MRN,Name,Sex,Assigned to\nNew,007,Zoë Müller,F,{technologist.name}\n")
    assert Patient.objects.get().sex == "female"
    assert Case.objects.get(accession="New").assignee == technologist


def test_an_exported_list_imports_into_another_lab(api, send, client_for, outsider):
    send(CLEAN + "-4,+5,'t Hart\n")
    send(b"".join(api.get("/api/cases/csv/", {"order": "due"}).streaming_content), client_for(outsider))
    assert sorted(stored(lab=outsider.lab)) == sorted(stored(lab=Case.objects.earliest("pk").lab))


def test_the_queries_do_not_grow_with_the_rows_and_there_is_a_limit(send, django_assert_max_num_queries):
    rows = [f"A{number},P{number}\n" for number in range(MAX_ROWS + 1)]
    with django_assert_max_num_queries(14):
        assert send("Accession,MRN\n" + "".join(rows[:40])).data["new"] == 40
    assert "5,000 rows" in send("Accession,MRN\n" + "".join(rows)).data["detail"]


@pytest.mark.parametrize("content", [b"", b"Name\nLee\n", b"Accession\n", b"PK\x03\x04", b"Accession\nA\x00B\n"])
def test_a_file_without_cases_is_refused_in_words(send, content):
    assert send(content).status_code == 400


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("=+-@';,\t\r\n\" a", max_size=8))
def test_no_separator_makes_a_formula_of_a_cell_and_the_text_comes_back(text):
    assert unescaped(escaped(text)) == text
    for piece in next(csv_lines([[text]])).replace("\t", ";").replace("\r", ";").replace("\n", ";").split(";"):
        assert not piece.lstrip('" ').startswith(("=", "+", "-", "@"))
