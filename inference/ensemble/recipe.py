"""Ensembles as the paper writes them, such as `swin:CDA(3)+STR(3)+FT(3)`. Nothing here needs torch."""

import math
import re
from typing import Any

from inference.errors import InputError
from inference.recipes.parts import MOST_MEMBERS, Member, Options, Recipe

SIDE = 224
ROTATIONS = 23
EPOCHS = 20

_RESNET = {
    "backbone": "resnet50.tv_in1k",
    "optimiser": "sgd",
    "rate": 1e-3,
    "weight_decay": 1e-4,
    "decay": "none",
    "warm_up": 0,
    "batch": 30,
    "validation": 0,
    "patience": None,
}
_SWIN = {
    "backbone": "swin_tiny_patch4_window7_224.ms_in1k",
    "optimiser": "adamw",
    "rate": 1e-4,
    "weight_decay": 0.03,
    "decay": "cosine",
    "warm_up": 0,
    "batch": 32,
    "validation": 0.25,
    "patience": 5,
}
_SHORT = {"optimiser": "adamw", "decay": "late", "warm_up": 15, "batch": 16, "validation": 0, "patience": None}
"""The paper's rates suit tens of thousands of steps, and teach a network little in a few hundred."""
_SHORT_RESNET, _SHORT_SWIN = {**_RESNET, **_SHORT, "rate": 4e-4}, {**_SWIN, **_SHORT, "rate": 1.5e-4}

SECONDS_AN_IMAGE = 0.14
"""On one processor core with bfloat16, for either of the paper's networks."""

_TERM = re.compile(r"(None|STR|FT|CDA(?:st([0-9]{1,4}))?)\(([0-9]{1,4})\)", re.IGNORECASE | re.ASCII)
_HINT = "Write None(n), CDA(n), CDAst8(n), STR(n) or FT(n), where n is the number of networks, and join them with +."


def plan(name: str, options: Options) -> Recipe | None:
    prefix, _, notation = "".join(name.split()).rpartition(":")
    if "(" not in notation and not re.match("none|cda|str|ft", notation, re.IGNORECASE):
        return None
    family = prefix.casefold() or "resnet50"
    settings = _settings(family, options)
    terms = [_term(text) for text in notation.split("+")]
    if sum(count for _, count, _ in terms) > MOST_MEMBERS:
        raise InputError(f"An ensemble can have at most {MOST_MEMBERS} networks.")
    members: list[Member] = []
    for title, count, data in terms:
        for _ in range(count):
            number = 1 + sum(each.name.startswith(f"{title} ") for each in members)
            members.append(Member(f"{title} {number}", "squares", settings | data, options.seed + len(members)))
    return Recipe(f"{family}:{'+'.join(f'{title}({count})' for title, count, _ in terms)}", tuple(members))


def _settings(family: str, options: Options) -> dict[str, Any]:
    """Any other family is a timm name, and takes Swin's settings, which suit most architectures."""
    epochs = options.epochs or EPOCHS
    short = options.minutes is not None or epochs < EPOCHS
    resnet, swin = (_SHORT_RESNET, _SHORT_SWIN) if short else (_RESNET, _SWIN)
    settings = {"resnet50": resnet, "swin": swin}.get(family, {**swin, "backbone": family})
    backbone = (options.backbone or "").strip() or settings["backbone"]
    return {**settings, "backbone": backbone, "side": SIDE, "epochs": epochs, "minutes": options.minutes}


def _term(text: str) -> tuple[str, int, dict[str, Any]]:
    """A method's name as the paper spells it, its number of networks, and what it does to the training images."""
    if not (match := _TERM.fullmatch(text)) or not int(match[3]):
        raise InputError(f"{text[:40]!r} is no part of an ensemble. {_HINT}")
    thinning = int(match[2] or 1)
    if not 1 <= thinning <= ROTATIONS:
        raise InputError(f"CDA makes {ROTATIONS} images of each, so the number after CDAst is from 1 to {ROTATIONS}.")
    title = f"CDAst{thinning}" if match[2] else match[1].upper().replace("NONE", "None")
    data = {"thinning": None if title == "None" else thinning, "straighten": title == "STR", "filter": title == "FT"}
    return title, int(match[3]), data


def seconds(member: Member, chromosomes: int) -> float:
    settings = member.settings
    copies = (1 + ROTATIONS / (settings["thinning"] or math.inf)) * (1 + settings["filter"])
    return float(settings["epochs"] * chromosomes * (1 - settings["validation"]) * copies * SECONDS_AN_IMAGE)
