"""Reading a list of cases from a CSV file. Nothing here is stored; `importing` does that."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import islice
from typing import Any

from django.utils import timezone
from rest_framework.exceptions import ValidationError

from annotation.cases.intake import dates
from annotation.cases.models import Sex, Specimen, Urgency
from annotation.cases.serializers import CaseSerializer
from annotation.labs.errors import describe
from annotation.labs.models import Member, Role
from inference.errors import InputError
from inference.spreadsheets import Row, letters, read_table

MAX_BYTES = 5_000_000
MAX_ROWS = 5000
ENCODINGS = ("utf-8", "windows-1252", "windows-1250", "windows-1251", "utf-16", "mac-roman", "shift_jis", "gb18030")


def _spellings(names: Mapping[str, str]) -> dict[str, list[str]]:
    return {name: [name, *others.split(", ")] for name, others in names.items()}


COLUMNS = _spellings(
    {
        "accession": "accession number, accession no, accession id, case, case number, case no, case id, lab number, "
        "lab no, specimen id, specimen number, sample id, sample number",
        "identifier": "record number, record no, mrn, medical record number, patient id, patient number, patient no, "
        "hospital number, hospital no, nhs number",
        "name": "patient, patient name, full name",
        "first_name": "given name, given names, forename, forenames, patient first name",
        "last_name": "surname, family name, patient last name",
        "birth_date": "date of birth, dob, born, birthday, patient dob",
        "sex": "gender, stated sex",
        "specimen": "specimen type, sample, sample type, material",
        "indication": "clinical indication, reason, reason for referral, referral reason, clinical details, diagnosis",
        "referrer": "referring physician, referring clinician, referring doctor, physician, clinician, doctor, "
        "requested by, ordered by",
        "collected_on": "collected, collection date, date collected, date of collection, sample date",
        "received_on": "received, received date, date received, receipt date, date of receipt",
        "urgency": "priority",
        "due_on": "due, due date, date due, due by, deadline",
        "assignee": "assigned to, technologist",
    }
)
_CHOICES: dict[str, dict[str, str]] = {
    "sex": {Sex.FEMALE: "f, w, woman", Sex.MALE: "m, man", Sex.UNKNOWN: "u, not stated, not known"},
    "urgency": {
        Urgency.STAT: "emergency, immediate",
        Urgency.URGENT: "high, asap",
        Urgency.ROUTINE: "normal, standard",
    },
    "specimen": {
        Specimen.BLOOD: "peripheral blood, whole blood, cord blood, pb",
        Specimen.BONE_MARROW: "marrow, bone marrow aspirate, bm, bma",
        Specimen.AMNIOTIC_FLUID: "amnio, amniocytes, af",
        Specimen.CHORIONIC_VILLI: "chorionic villus, chorionic villus sample, villi, cvs, cv",
        Specimen.TISSUE: "solid tissue, skin, fibroblasts, products of conception, poc",
        Specimen.OTHER: "other specimen",
    },
}
_WORDS = {
    column: {letters(word): value for value, words in _spellings(choices).items() for word in words}
    for column, choices in _CHOICES.items()
}
_DATES = ("birth_date", "collected_on", "received_on", "due_on")
_PATIENT = ("identifier", "name", "birth_date", "sex")
# Taken for a record number, any of these would make one patient of all who lack one.
_BLANKS = {"", "na", "nan", "null", "none", "nil", "unknown", "tbd", "tbc"}
_FORMULA_ERROR = re.compile(r"#(REF!|VALUE!|NAME\?|DIV/0!|NUM!|#+)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_FOOTER = re.compile(r"(#|(grand |sub)?(total|sum|count)s?)([ :]|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Remark:
    line: int | None
    message: str


@dataclass
class Sheet:
    headings: Sequence[tuple[str, str | None]]
    cases: dict[int, dict[str, Any]] = field(default_factory=dict)
    """The arguments of `create_case`, by line."""
    problems: list[Remark] = field(default_factory=list)
    notices: list[Remark] = field(default_factory=list)


def read(content: bytes, *, lab_id: int, encoding: str = ENCODINGS[0], date_order: str | None = None) -> Sheet:
    table = read_table(_text(content, encoding), COLUMNS, "accession")
    rows = list(islice(table.rows, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise InputError(f"The file has more than {MAX_ROWS:,} rows. Import it in parts.")
    order = date_order or dates.order_shown(row.cells.get(column, "") for row in rows for column in _DATES)
    members = list(Member.objects.filter(lab_id=lab_id, is_active=True).exclude(role=Role.VIEWER))
    sheet, form = Sheet(table.headings), CaseSerializer()
    for row in rows:
        cells = {column: text for column, cell in row.cells.items() if (text := _tidy(column, cell))}
        if _FOOTER.match(cells.get("accession", "")):
            sheet.notices.append(Remark(row.line, f"Passed over, as a total or a comment: {cells['accession'][:100]}"))
        elif cells:
            try:
                assignee = _assignee(cells.pop("assignee", ""), members)
                sheet.cases[row.line] = form.run_validation(_fields(row, cells, order)) | {"assignee": assignee}
            except dates.AmbiguousDateError as error:
                raise ValidationError({"date_order": f"Line {row.line}: {error}"}) from error
            except (InputError, ValidationError) as error:
                message = describe(error) if isinstance(error, ValidationError) else str(error)
                sheet.problems.append(Remark(row.line, message))
    if not (sheet.cases or sheet.problems):
        raise InputError("The file has a header, but no case below it.")
    if unstated := sum("specimen" not in case for case in sheet.cases.values()):
        sheet.notices.append(Remark(None, f"Cases that name no specimen are taken for blood: {unstated:,}."))
    born = {line for line, case in sheet.cases.items() if "birth_date" in case["patient"]}
    if any(dates.has_short_year(row.cells["birth_date"]) for row in rows if row.line in born):
        sheet.notices.append(Remark(None, "Years of birth with two digits are taken to lie in the past 100 years."))
    return sheet


def _text(content: bytes, encoding: str) -> str:
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // 10**6} MB. Import it in parts.")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError('This is a workbook. Save its sheet as "CSV UTF-8", and import that.')
    try:
        return unicodedata.normalize("NFC", content.decode(encoding)).removeprefix("\ufeff")
    except UnicodeError as error:
        message = f'The file is not {encoding.upper()}. Choose its encoding, or save it as "CSV UTF-8".'
        raise ValidationError({"encoding": message}) from error


def _tidy(column: str, cell: str) -> str:
    """Without invisible characters, doubled spaces and the `="007"` that keeps leading zeros."""
    text = re.sub("[\u200b\ufeff\x1a]", "", re.sub(r'^="(.*)"$', r"\1", cell))
    text = "\n".join(text.splitlines()).strip() if column == "indication" else " ".join(text.split())
    is_name = column.endswith("name") and text.isalpha()
    return "" if letters(text) in _BLANKS and not is_name else text


def _fields(row: Row, cells: dict[str, str], order: str | None) -> dict[str, Any]:
    if row.overflows:
        raise InputError("It has more cells than the header. Put quotation marks around text that holds a separator.")
    if "accession" not in cells:
        raise InputError("It has no accession number.")
    fields: dict[str, Any] = {column: _value(column, text, order) for column, text in cells.items()}
    if parts := [fields.pop(part) for part in ("first_name", "last_name") if part in fields]:
        # Beside a surname, a column called "Name" holds the first name.
        name = fields.get("name", "")
        fields["name"] = name if all(part in name for part in parts) else " ".join(filter(None, [name, *parts]))
    return {"patient": {column: fields.pop(column) for column in _PATIENT if column in fields}, **fields}


def _value(column: str, text: str, order: str | None) -> object:
    if _FORMULA_ERROR.fullmatch(text):
        raise InputError(f"The spreadsheet left the error {text} in place of a value. Correct it there.")
    if control := _CONTROL.search(text):
        raise InputError(f"It holds the control character U+{ord(control[0]):04X}. Retype the cell that has it.")
    if column in _DATES:
        ahead = timedelta(days=10 * 365 if column == "due_on" else 1)
        return dates.read_date(text, order, timezone.localdate() + ahead)
    if column in _WORDS:
        if letters(text) not in _WORDS[column]:
            known = ", ".join(value.replace("_", " ") for value in _CHOICES[column])
            raise InputError(f"The {column} {text} is unknown. Write one of: {known}.")
        return _WORDS[column][letters(text)]
    if column in ("accession", "identifier") and _ROUNDED.fullmatch(text):
        raise InputError(f"The spreadsheet rounded a long number to {text}. Format its column as text, and retype it.")
    if column == "identifier" and re.fullmatch(r"\d+[.,]0+|\d{1,3}(,\d{3})+", text):
        raise InputError(f"The record number {text} is formatted as an amount. Format its column as text.")
    return text.removeprefix("'") if column in ("accession", "identifier") else text


def _assignee(text: str, members: list[Member]) -> Member | None:
    if not text:
        return None
    found = [member for member in members if member.username == Member.normalize_username(text)] or [
        member for member in members if member.name.casefold() == text.casefold()
    ]
    if len(found) != 1:
        raise InputError(
            f"{'Several technologists are' if found else 'No technologist is'} called {text}. Give a username."
        )
    return found[0]
