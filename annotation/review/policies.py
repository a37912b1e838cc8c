"""A lab's profiles and its report format."""

import io
from typing import Any, BinaryIO

from django.db import transaction
from django.forms import model_to_dict
from PIL import Image, ImageOps
from rest_framework.exceptions import ValidationError

from annotation.cases.models import Case, Stage
from annotation.labs import audit
from annotation.labs.errors import ConflictError
from annotation.labs.models import Lab, Member
from annotation.labs.services import lock_lab
from annotation.review import presets
from annotation.review.models import Profile, Reporting, Review
from inference.errors import InputError

MAX_LOGO_PIXELS = 40_000_000
LOGO_BOX = (1200, 400)


def reporting_of(lab_id: int) -> Reporting:
    """The first call for a lab gives it the presets."""
    if found := Reporting.objects.filter(lab_id=lab_id).first():
        return found
    with transaction.atomic():
        first = {"letterhead": Lab.objects.get(pk=lab_id).name, "stock_texts": presets.STOCK_TEXTS}
        reporting, new = Reporting.objects.get_or_create(lab_id=lab_id, defaults=first)
        if new:
            Profile.objects.bulk_create(Profile(lab_id=lab_id, **fields) for fields in presets.PROFILES)
    return reporting


def profile_for(case: Case, review: Review) -> Profile:
    """The one chosen, or else that of the specimen, or else the lab's first."""
    if review.profile:
        return review.profile
    profiles = Profile.objects.filter(lab_id=case.lab_id).order_by("pk")
    return max(profiles, key=lambda profile: case.specimen in profile.specimens)


def rules_of(profile: Profile) -> dict[str, Any]:
    return model_to_dict(profile, exclude=["lab", "specimens"])


@transaction.atomic
def save_profile(*, profile: Profile, by: Member, **fields: Any) -> None:
    """A specimen has one profile, so this one takes its specimens from the others."""
    lock_lab(by.lab_id)
    action = "profile.change" if profile.pk else "profile.create"
    for name, value in fields.items():
        setattr(profile, name, value)
    others = Profile.objects.filter(lab_id=by.lab_id).exclude(pk=profile.pk)
    if others.filter(name__iexact=profile.name).exists():
        raise ValidationError({"name": "Another profile has this name."})
    if profile.analyse > profile.count:
        raise ValidationError({"analyse": "Analysed cells are among those counted, so this cannot exceed the count."})
    profile.save()
    for other in others.exclude(pk=profile.pk):
        other.specimens = [specimen for specimen in other.specimens if specimen not in profile.specimens]
        other.save(update_fields=["specimens"])
    audit.record(by, action, profile, **{name: value for name, value in fields.items() if name != "limitations"})


@transaction.atomic
def delete_profile(*, profile: Profile, by: Member) -> None:
    lock_lab(by.lab_id)
    if profile.specimens or not Profile.objects.filter(lab_id=by.lab_id).exclude(pk=profile.pk).exists():
        raise ConflictError("New cases start with this profile. Give its specimens to another profile first.")
    if review := Review.objects.filter(profile=profile).exclude(case__stage=Stage.SIGNED).first():
        raise ConflictError(f"Case {review.case.accession} uses this profile. Sign it, or give it another one first.")
    audit.record(by, "profile.delete", profile, name=profile.name)
    profile.delete()


@transaction.atomic
def change_reporting(*, by: Member, **fields: Any) -> Reporting:
    reporting = reporting_of(by.lab_id)
    changed = sorted(name for name, value in fields.items() if getattr(reporting, name) != value)
    for name in changed:
        setattr(reporting, name, fields[name])
    reporting.save(update_fields=changed)
    audit.record(by, "reporting.change", reporting, fields=changed, second_check=reporting.second_check)
    return reporting


def logo_from(file: BinaryIO) -> bytes:
    """A picture as a PNG of the size that a letterhead needs."""
    try:
        picture = Image.open(file, formats=("PNG", "JPEG", "WEBP", "TIFF", "BMP", "GIF"))
        if picture.width * picture.height > MAX_LOGO_PIXELS:
            raise InputError(f"A logo has at most {MAX_LOGO_PIXELS // 10**6} megapixels. Save a smaller copy.")
        logo = ImageOps.exif_transpose(picture).convert("RGBA")
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise InputError("This is not a picture that Karyo can read. Save the logo as PNG or JPEG.") from None
    logo.thumbnail(LOGO_BOX)
    saved = io.BytesIO()
    logo.save(saved, "PNG", icc_profile=None)
    return saved.getvalue()
