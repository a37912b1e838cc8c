"""The time to a 20-cell case's tally, draft and signed report, from request to answer.

    make bench ARGS=tests/benchmarks/test_report.py

The cells are synthetic, in three lines, so the report has three karyograms.
"""

import time

from inference.synthetic import normal, png, spread, whole
from tests.browser.seeding import accept, seeder
from tests.pdfs import pictures_in
from tests.server import PASSWORD, Server

LINES = {(): 4, ("8",): 10, ("8", "21"): 6}
LIMIT = 2.0


def timed(name, work):
    start = time.perf_counter()
    answer = work()
    took = time.perf_counter() - start
    print(f"{name}: {took:.2f} s")
    assert took < LIMIT
    return answer


def test_a_report_of_twenty_cells(tmp_path):
    gains = [gained for gained, cells in LINES.items() for _ in range(cells)]
    spreads = [spread(seed, [*normal("XY"), *map(whole, gained)]) for seed, gained in enumerate(gains)]
    with Server(tmp_path, "--no-workers") as server, seeder(server) as seed:
        admin = server.admin()
        admin.request("PATCH", f"/api/members/{admin.get('/api/me/')['id']}/", {"can_sign": True})
        admin.request("PATCH", "/api/reporting/", {"second_check": False})
        case = admin.post("/api/cases/", {"accession": "Benchmark", "specimen": "bone_marrow"})["id"]
        for cell in seed([(png(grey), truth) for grey, truth in spreads], case):
            accept(admin, cell)
        url = f"/api/cases/{case}/"
        digest = admin.request("PATCH", f"{url}review/", {"revision": 0, "interpretation": "Two clones."})["digest"]
        admin.post(f"{url}review/analyse/", {"digest": digest})

        print(f"\n20 cells of {spreads[0][0].shape[1]} × {spreads[0][0].shape[0]} pixels")
        review = timed("Tally and result", lambda: admin.get(f"{url}review/"))
        assert review["result"] == "47,XY,+8[10]/48,idem,+21[6]/46,XY[4]"
        draft = timed("Draft, the server's first PDF", lambda: admin.get(f"{url}draft.pdf"))
        assert pictures_in(draft) == len(LINES)
        signature = {"digest": digest, "password": PASSWORD, "reason": "A benchmark"}
        timed("Signing, with the password's check", lambda: admin.post(f"{url}review/sign/", signature))
