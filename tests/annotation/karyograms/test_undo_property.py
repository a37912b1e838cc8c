"""Any sequence of edits, with the model's answers arriving anywhere between them, can be undone and redone."""

from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.karyograms.operations import OPERATIONS
from inference.karyotype import LABELS
from tests import bars

LANDMARKS = [*(point for line in bars.BARS.values() for point in line), (207, 20), (207, 140), bars.MARKER_AT]
jitter = st.integers(-6, 6)
points = st.one_of(
    st.builds(lambda at, dx, dy: [at[0] + dx, at[1] + dy], st.sampled_from(LANDMARKS), jitter, jitter),
    st.tuples(st.floats(-20, 440), st.floats(-20, 340)).map(list),
)
strokes = st.one_of(st.sampled_from(list(bars.BARS.values())), st.lists(points, min_size=1, max_size=4))
labels = st.sampled_from(LABELS)


def arguments(view):
    """For each operation, the requests that a page showing `view` might send."""
    shown = {each["id"]: each["label"] for each in view["chromosomes"]}
    one, new = st.sampled_from([*shown] or ["none"]), st.just(f"new{view['revision']}")
    some, two = st.lists(one, min_size=1, max_size=2), st.lists(one, min_size=2, max_size=2)
    mark = {"id": st.sampled_from("ab"), "kind": st.sampled_from(["dot", "arrow", "note"]), "point": points}
    return {
        "cut": {"id": new, "stroke": strokes},
        "join": {"targets": two},
        "add": {"id": new, "point": st.just(list(bars.MARKER_AT)) | points},
        "trace": {"id": new, "stroke": strokes},
        "brush": {"target": one, "stroke": strokes, "radius": st.floats(0.5, 9)},
        "polygon": {"id": new, "points": st.lists(points, min_size=3, max_size=4)},
        "erase": {"stroke": strokes, "radius": st.floats(0.5, 30)},
        "delete": {"targets": some},
        "classify": {"targets": some, "label": labels | st.none()},
        "swap": {"targets": two, "labels": st.lists(labels, min_size=2, max_size=2)},
        "flip": {"target": one, "p_end": points},
        "rotate": {"target": one, "angle": st.floats(-720, 720) | st.none()},
        "mirror": {"target": one, "mirrored": st.booleans()},
        "straighten": {"targets": some, "straightened": st.booleans()},
        "centromere": {"target": one, "point": points},
        "abnormality": {"target": one, "text": st.sampled_from(["", "inv(9)"])},
        "mark": {"marks": st.tuples(st.fixed_dictionaries(mark | {"tail": points, "chromosome": one}))},
        "unmark": {"targets": st.just(["a"])},
        "band_level": {"level": st.sampled_from([None, 400])},
        "reclassify": {},
        "analyse": {},
        "accept": {"labels": st.just(shown), "level": st.sampled_from(["counted", "karyotyped"])},
        "reopen": {},
        "undo": {},
        "redo": {},
    }


def content(editor):
    editor.cell.refresh_from_db()
    summary = editor.cell.count, editor.cell.sex_chromosomes, editor.cell.doubtful, editor.cell.reviewed
    history = ("revision", "stamp", "undo", "redo")
    return editor.state, summary, {name: value for name, value in editor.reload().items() if name not in history}


def test_any_sequence_of_edits_undone_restores_the_cell(editor, run_jobs):
    start, done = content(editor), set()
    assert arguments(editor.view).keys() >= OPERATIONS.keys()

    @settings(max_examples=12, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.data())
    def check(data):
        with transaction.atomic():
            editor.reload()
            for _ in range(8):
                choices = arguments(editor.view)
                op = data.draw(st.sampled_from(list(choices)))
                status = editor.send(op, **data.draw(st.fixed_dictionaries(choices[op]))).status_code
                assert status in (200, 400)
                if status == 200:
                    done.add(op)
                    assert editor.view == editor.reload()
                if data.draw(st.booleans()):
                    run_jobs()
            run_jobs()
            steps, end = len(editor.reload()["undo"]), editor.state

            for _ in range(steps):
                editor.do("undo")
            run_jobs()
            assert content(editor) == start

            for _ in range(steps):
                editor.do("redo")
            run_jobs()
            assert decided(editor.state) == decided(end)
            transaction.set_rollback(True)

    check()
    assert len(done) > 15


def decided(state):
    """All but the model's calls, which redo asks for again."""
    fields = ("mask", "chosen_label", "chosen_reversed", "chosen_centromere", "angle", "mirrored", "abnormality")
    chromosomes = {name: [getattr(item, field) for field in fields] for name, item in state.chromosomes.items()}
    return chromosomes, state.marks, state.facts
