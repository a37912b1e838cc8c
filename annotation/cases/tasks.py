import io

from annotation.cases import files
from annotation.cases.demo import DRAW_JOB
from annotation.cases.erasure import PURGE_JOB
from annotation.cases.intake import watching
from annotation.cases.models import Case, Cell
from annotation.cases.uploads import upload
from annotation.jobs.handlers import Attempt, handler
from inference.synthetic import DEMO_CASES


@handler(DRAW_JOB)
def draw_demo_case(attempt: Attempt, *, case: int, demo: int) -> None:
    """The same pictures are drawn each time, and a case takes a picture once, so running again adds nothing twice."""
    for number, picture in enumerate(DEMO_CASES[demo].images(), start=1):
        row = Case.objects.filter(pk=case).first()
        if row is None:
            return
        upload(case=row, file=io.BytesIO(picture), name=f"synthetic-{number}.png", by=row.created_by)


@handler(PURGE_JOB)
def purge_files(attempt: Attempt, *, hashes: list[list[str]]) -> None:
    for file_hash, pixel_hash in hashes:
        files.delete_unused(Cell(lab_id=attempt.job.lab_id, file_hash=file_hash, pixel_hash=pixel_hash))


handler(watching.LOOK_JOB)(watching.scan)
