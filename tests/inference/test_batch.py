import json

import numpy as np
import pytest
import tifffile
from PIL import Image
from pycocotools.coco import COCO

from inference import synthetic
from inference.batch import Batch, analyze_files
from inference.errors import InputError
from inference.karyotype import LABELS, Chromosome, Karyotype

GREY, TRUTH = synthetic.spread(0, [synthetic.whole("1"), synthetic.whole("X"), synthetic.marker()])
FIRST = TRUTH.chromosomes[0]
CHANGED = Chromosome(FIRST.mask, FIRST.axis, FIRST.centromere, "1", 0.4, doubts=("structure",), oddity=(0.5, 0.75))
RESULT = Karyotype([CHANGED, *TRUTH.chromosomes[1:]], ["Only three chromosomes were found."])


def truth(grey):
    assert grey.shape == GREY.shape
    return RESULT


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def save(tmp_path):
    def write(name):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(synthetic.png(GREY))
        return path

    return write


def listed(out):
    images = json.loads((out / "annotations.json").read_text())["images"]
    assert sorted(image["karyogram"] for image in images) == sorted(path.name for path in out.glob("*.karyogram.png"))
    return {image["file_name"]: image["karyogram"].removesuffix(".karyogram.png") for image in images}


def test_a_cell_gives_a_karyogram_and_coco_that_pycocotools_reads(save, out):
    (outcome,) = analyze_files(save("细胞 1.PNG"), out, truth)
    assert outcome.karyogram == out / "细胞 1.karyogram.png"
    assert Image.open(outcome.karyogram).format == "PNG"
    coco = COCO(out / "annotations.json")
    assert tuple(category["name"] for category in coco.cats.values()) == LABELS
    assert (coco.imgs[1]["file_name"], coco.imgs[1]["notices"]) == ("细胞 1.PNG", RESULT.notices)
    for annotation, chromosome in zip(coco.anns.values(), RESULT.chromosomes, strict=True):
        assert coco.cats[annotation["category_id"]]["name"] == chromosome.label
        assert tuple(annotation["bbox"]) == chromosome.mask.box
        assert (annotation["score"], annotation["flag"]) == (chromosome.score, chromosome is CHANGED)
        assert annotation["oddity"] == ([0.5, 0.75] if chromosome is CHANGED else None)
        np.testing.assert_array_equal(coco.annToMask(annotation), chromosome.mask.crop((0, 0, *GREY.shape[::-1])))
        p, q, centromere = np.reshape(annotation["keypoints"], (3, 3))[:, :2]
        np.testing.assert_allclose([p, q], chromosome.axis[[0, -1]], atol=0.06)
        assert chromosome.mask.holds(centromere[None]).all()


def test_bad_files_are_refused_before_any_analysis_and_the_rest_go_through(save, tmp_path, out):
    folder = save("cells/good.png").parent
    (folder / "empty.tif").touch()
    (folder / "Thumbs.db").write_bytes(b"junk")
    (tmp_path / "nothing").mkdir()
    batch = Batch([folder, folder / "good.png", tmp_path / "missing.png", tmp_path / "nothing"], out)
    causes = {outcome.source.rpartition("/")[2]: outcome.error for outcome in batch.refused}
    assert list(causes) == ["empty.tif", "missing.png", "nothing"]
    assert "empty" in causes["empty.tif"]
    assert [outcome.error for outcome in batch.run(truth)] == [""]
    assert listed(out) == {"good.png": "good"}


def test_equal_names_stay_apart(save, tmp_path, out):
    for name in ("a/1.png", "b/1.png", "a/2.png", "a/2.tif", "a/deep/3.png", f"a/{'long' * 62}.png"):
        save(name)
    analyze_files([tmp_path / "a", tmp_path / "b"], out, truth)
    assert listed(out) == {
        "a/1.png": "a_1",
        "b/1.png": "b_1",
        "2.png": "2.png",
        "2.tif": "2.tif",
        "deep/3.png": "3",
        f"{'long' * 62}.png": "long" * 55,
    }


def test_each_page_is_a_cell(tmp_path, out):
    tifffile.imwrite(tmp_path / "stack.tif", np.stack([GREY, 1 - GREY]), photometric="minisblack")
    shades = []
    analyze_files(tmp_path / "stack.tif", out, lambda grey: shades.append(np.median(grey) > 0.5) or RESULT)
    assert shades == [True, False]
    assert listed(out) == {"stack.page1.tif": "stack.page1", "stack.page2.tif": "stack.page2"}


def test_a_later_run_replaces_only_its_own_cells(save, out):
    monday, tuesday = save("monday/1.png"), save("tuesday/1.png")
    analyze_files(monday, out, truth)
    analyze_files(tuesday, out, truth)
    analyze_files(monday.parent, out, lambda grey: Karyotype([]))
    assert listed(out) == {"1.png": "1", "tuesday/1.png": "tuesday_1"}
    coco = COCO(out / "annotations.json")
    assert [len(coco.imgToAnns[image]) for image in coco.imgs] == [0, 3]


def test_results_are_not_taken_for_input(save, tmp_path):
    save("1.png")
    for out in (tmp_path / "first", tmp_path, tmp_path):
        assert [outcome.error for outcome in analyze_files(tmp_path, out, truth)] == [""]


def test_another_tools_labels_are_not_overwritten(save, out):
    out.mkdir()
    labels = '{"images": [], "annotations": [], "categories": []}'
    (out / "annotations.json").write_text(labels)
    with pytest.raises(InputError, match="another folder"):
        analyze_files(save("1.png"), out, truth)
    assert (out / "annotations.json").read_text() == labels


def test_a_failure_or_an_interruption_keeps_the_finished_cells(save, out):
    steps = iter([ValueError("odd image"), RESULT, KeyboardInterrupt()])

    def analyze(grey):
        if isinstance(step := next(steps), BaseException):
            raise step
        return step

    outcomes = Batch([save(f"{number}.png") for number in range(3)], out).run(analyze)
    assert "odd image" in next(outcomes).error
    with pytest.raises(KeyboardInterrupt):
        list(outcomes)
    assert listed(out) == {"1.png": "1"}


def test_a_folder_that_cannot_be_made_is_named(save):
    path = save("1.png")
    with pytest.raises(InputError, match="Cannot write to"):
        analyze_files(path, path / "out", truth)
