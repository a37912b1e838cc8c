from dataclasses import replace

import numpy as np
import pytest

from annotation.cases.models import Cell, Patient
from annotation.karyograms import store
from annotation.karyograms.state import Acceptance, Facts, Item, State
from annotation.labs.models import Role
from inference.corrections.shapes import Shape
from inference.masks import Mask
from tests.karyotypes import chromosomes
from tests.server import PASSWORD


@pytest.fixture
def case(make_case):
    """Bone marrow of a man."""
    case = make_case(specimen="bone_marrow", indication="Pancytopenia")
    Patient.objects.filter(pk=case.patient_id).update(name="Test Patient", identifier="R-1", sex="male")
    case.refresh_from_db()
    return case


@pytest.fixture
def checker(make_member):
    return make_member(username="checker", can_check=True)


@pytest.fixture
def director(make_member):
    return make_member(Role.ADMIN, username="director", can_check=True, can_sign=True)


def _bar(index):
    x, y = 4 + 11 * (index % 25), 4 + 30 * (index // 25)
    return Shape(Mask(x, y, np.ones((24, 6), bool)), np.array([[x + 3, y], [x + 3, y + 23]], np.float32))


@pytest.fixture
def add_cell(make_cell, technologist):
    """A cell with an image, holding what `chromosomes` makes of the changes. With no level, it is the model's."""

    def add(*changes, level="karyotyped"):
        cell = make_cell(np.random.default_rng(Cell.objects.count()).random((70, 290)))
        items = {
            f"c{index}": replace(
                Item.of(_bar(index), "model", index),
                suggested_label=label,
                chosen_label=label if level in ("analysed", "karyotyped") else "",
                abnormality=mark,
            )
            for index, (label, mark) in enumerate(chromosomes("XY", *changes))
        }
        accepted = level and Acceptance(level=level, count=len(items), by=technologist.pk, name="", at="2027-01-05")
        stored = store.read(store.cells().get(pk=cell.pk))
        with store.writing(stored, State(items, {}, Facts(band_level=400, acceptance=accepted))):
            return cell

    return add


class Desk:
    """One person's review page. `seen` is the review as they last saw it."""

    def __init__(self, client, case):
        self.client, self.url = client, f"/api/cases/{case.pk}"
        self.look()

    def look(self):
        self.seen = self.client.get(f"{self.url}/review/").json()
        return self.seen

    def _answered(self, response, status):
        assert response.status_code == status, response.json()
        if status != 200:
            return response.json()["detail"]
        self.seen = response.json()
        return self.seen

    def write(self, status=200, **fields):
        body = {"revision": self.seen["revision"], **fields}
        return self._answered(self.client.patch(f"{self.url}/review/", body), status)

    def step(self, name, status=200, fresh=True, **fields):
        body = {"digest": (self.look() if fresh else self.seen)["digest"], "password": PASSWORD, **fields}
        return self._answered(self.client.post(f"{self.url}/review/{name}/", body), status)

    def file(self, name):
        response = self.client.get(f"{self.url}/{name}")
        assert response.status_code == 200, response.json()
        return b"".join(response.streaming_content)


@pytest.fixture
def desk_of(client_for, case):
    return lambda member: Desk(client_for(member), case)


@pytest.fixture
def analyst(desk_of, technologist):
    return desk_of(technologist)


@pytest.fixture
def ready(case, add_cell, analyst):
    """A case that meets its profile: two karyograms with a deletion, one normal, and 17 cells at the microscope."""
    cells = [add_cell("5=del(5)(q13q33)") for _ in range(2)] + [add_cell()]
    counts = {"count": 46, "sex_chromosomes": "XY", "level": "analysed", "copies": 17}
    assert analyst.client.post(f"{analyst.url}/counts/", counts).status_code == 201
    analyst.write(interpretation="A clone with a deletion of 5q.")
    return cells


@pytest.fixture
def checked(ready, analyst, desk_of, checker):
    analyst.step("analyse")
    desk_of(checker).step("check")
    return ready


@pytest.fixture
def signer(desk_of, director):
    return desk_of(director)
