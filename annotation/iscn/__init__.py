"""Parses, checks, explains and writes banded karyotypes in ISCN. Plain Python; docs/iscn.md gives the rules."""

from annotation.iscn.checker import Check, check, parse
from annotation.iscn.comparing import check_against
from annotation.iscn.drafting import Observed, draft, karyotype_of, listed_order
from annotation.iscn.problems import Problem, Verdict
from annotation.iscn.wording import explain, explain_change

__all__ = [
    "Check",
    "Observed",
    "Problem",
    "Verdict",
    "check",
    "check_against",
    "draft",
    "explain",
    "explain_change",
    "karyotype_of",
    "listed_order",
    "parse",
]
