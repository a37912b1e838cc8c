"""Dates as spreadsheets write them."""

import calendar
import re
from collections.abc import Iterable
from datetime import date

from django.db import models

from inference.errors import InputError


class DateOrder(models.TextChoices):
    DAY_FIRST = "day_first"
    MONTH_FIRST = "month_first"


class AmbiguousDateError(InputError):
    """Only a person can say whether the day or the month comes first."""


_MONTHS = {
    name: number
    for number, month in enumerate(map(str.lower, calendar.month_name[1:]), 1)
    for name in (month, month[:3], month[:4])
}
_FILLERS = {"st", "nd", "rd", "th", "of", *map(str.lower, [*calendar.day_name, *calendar.day_abbr])}
_TIME = re.compile(r"[ T,]+\d{1,2}:\d\d.*")
_NUMBERS = re.compile(r"(\d{1,2})\D{1,2}(\d{1,2})\D{1,2}(\d{4}|\d\d)")


def order_shown(texts: Iterable[str]) -> DateOrder | None:
    """The order that a file's dates allow, if they allow only one: 25/03/1980 settles 01/02/1980."""
    found = [match for text in texts if (match := _NUMBERS.fullmatch(_TIME.sub("", text)))]
    day_first, month_first = (any(int(match[place]) > 12 for match in found) for place in (1, 2))
    if day_first == month_first:
        return None
    return DateOrder.DAY_FIRST if day_first else DateOrder.MONTH_FIRST


def has_short_year(text: str) -> bool:
    return not re.search(r"\d{4}", _TIME.sub("", text))


def read_date(text: str, order: str | None, latest: date) -> date:
    """A year of two digits lies in the hundred years up to `latest`."""
    plain = _TIME.sub("", text).lower()
    if re.fullmatch(r"\d{5}([.,]\d+)?", plain):
        raise InputError(f"{text} is a spreadsheet's number for a date. Format the column as dates, and save again.")
    compact = re.fullmatch(r"([12]\d{3})(\d\d)(\d\d)", plain)
    parts = list(compact.groups()) if compact else re.findall(r"\d+|[a-z]+", plain)
    try:
        year, month, day = _arranged([part for part in parts if part not in _FILLERS], order, text)
        if len(year) == 4:
            return date(int(year), int(month), int(day))
        if len(year) == 2:
            full = latest.year // 100 * 100 + int(year)
            late = (full, int(month), int(day)) > (latest.year, latest.month, latest.day)
            return date(full - 100 * late, int(month), int(day))
    except AmbiguousDateError:
        raise
    except (ValueError, OverflowError):
        pass
    raise InputError(f"{text} is no date{f' with the {order[:-6]} first' if order else ''}. Write it like 1980-12-31.")


def _arranged(parts: list[str], order: str | None, text: str) -> tuple[str, str, str]:
    first, second, third = parts
    if len(first) == 4 and first.isdigit():
        return first, str(_MONTHS.get(second, second)), third
    if first in _MONTHS:
        return third, str(_MONTHS[first]), second
    if second in _MONTHS:
        return third, str(_MONTHS[second]), first
    if order is None and int(first) != int(second):
        raise AmbiguousDateError(f"The dates, such as {text}, could have the day or the month first. Say which.")
    return (third, first, second) if order == DateOrder.MONTH_FIRST else (third, second, first)
