import base64
import json
import shutil
import zipfile

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from pycocotools.coco import COCO

from inference import synthetic
from inference.errors import InputError
from inference.formats import archives
from inference.formats.convert import convert, write
from inference.formats.labels import Scheme
from inference.formats.reading import read
from inference.formats.records import Labelled, Record, Shape
from inference.formats.rle import Rle
from inference.masks import Mask
from karyo.cli import main

GREY, TRUTH = synthetic.spread(0, [*map(synthetic.whole, ("1", "2", "X", "Y")), synthetic.marker()])
HEIGHT, WIDTH = GREY.shape
PNG = synthetic.png(GREY)
NAME, CASE = "slide 1/细胞.PNG", "=1+1 é"


def ring_and_piece():
    pixels = np.ones((20, 30), bool)
    pixels[5:15, 5:15] = pixels[:, 20:24] = False
    return Mask(0, 0, pixels)


MASKS = [*(chromosome.mask for chromosome in TRUTH.chromosomes), ring_and_piece()]
LABELS = ["1", "2", "X", "Y", "marker", "unassigned"]


@pytest.fixture
def source(tmp_path):
    shapes = [Shape.of(chromosome, WIDTH, HEIGHT) for chromosome in TRUTH.chromosomes]
    shapes.append(Shape("unassigned", MASKS[-1].box, Rle.of(MASKS[-1], WIDTH, HEIGHT)))
    write(Labelled([Record(NAME, WIDTH, HEIGHT, shapes, {"case": CASE}, PNG)]), "coco", tmp_path / "source")
    return tmp_path / "source"


@pytest.fixture
def folder(tmp_path):
    def make(files):
        for name, content in files.items():
            path = tmp_path / "given" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(content) if isinstance(content, dict) else content
            path.write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / "given"

    return make


def records(path, **scheme):
    return read(path, Scheme(**scheme)).labelled.records


def voc(label="A1", name="a.png", width=WIDTH, xmax=30):
    box = f"<xmin>10</xmin><ymin>5</ymin><xmax>{xmax}</xmax><ymax>45</ymax>"
    return (
        f"<annotation><filename>{name}</filename><size><width>{width}</width><height>{HEIGHT}</height></size>"
        f"<object><name>{label}</name><bndbox>{box}</bndbox></object></annotation>"
    )


@pytest.mark.parametrize("via", ["coco", "labelme", "voc", "yolo"])
def test_a_round_trip_keeps_all_that_the_format_holds(source, tmp_path, via):
    assert MASKS[0].overlap(MASKS[1]) + MASKS[0].overlap(MASKS[2]) + MASKS[1].overlap(MASKS[2])
    convert(source, via, tmp_path / "via")
    convert(tmp_path / "via", "coco", tmp_path / "back")
    coco = COCO(tmp_path / "back/annotations.json")
    assert (coco.imgs[1]["file_name"], coco.imgs[1].get("case")) == (NAME, None if via == "yolo" else CASE)
    assert (tmp_path / "back" / NAME).read_bytes() == PNG
    for annotation, label, mask in zip(coco.anns.values(), LABELS, MASKS, strict=True):
        assert (coco.cats[annotation["category_id"]]["name"], tuple(annotation["bbox"])) == (label, mask.box)
        if via == "voc":
            assert "segmentation" not in annotation
        else:
            np.testing.assert_array_equal(coco.annToMask(annotation), mask.crop((0, 0, WIDTH, HEIGHT)))
    if via == "coco":
        assert (tmp_path / "back/annotations.json").read_bytes() == (source / "annotations.json").read_bytes()


def test_crops_keep_class_cell_and_case(source, tmp_path):
    convert(source, "crops", tmp_path / "crops")
    convert(tmp_path / "crops", "crops", tmp_path / "again")
    assert f"'{CASE}" in (tmp_path / "again/manifest.csv").read_text(encoding="utf-8")
    found = records(tmp_path / "again")
    assert [(r.shapes[0].label, r.extras["cell"], r.extras["case"]) for r in found] == [(c, NAME, CASE) for c in LABELS]
    dark = np.asarray(Image.open(found[0].image)) < 200
    assert dark.sum() == pytest.approx(MASKS[0].area, rel=0.2)


@pytest.mark.parametrize("via", ["labelme", "yolo", "coco"])
def test_boxes_stay_boxes_and_polygons_keep_their_corners(folder, tmp_path, via):
    triangle = [[1.5, 2.25], [40, 3], [20, 30]]
    shapes = [
        {"label": "23", "points": triangle},
        {"label": "5", "shape_type": "rectangle", "points": [[9, 8], [2, 3]]},
    ]
    given = folder({"a.json": {"imagePath": "a.png", "imageData": base64.b64encode(PNG).decode(), "shapes": shapes}})
    convert(given, via, tmp_path / "via")
    polygon, box = records(tmp_path / "via")[0].shapes
    assert (polygon.label, polygon.outline[0].tolist()) == ("X", triangle)
    assert (box.label, box.outline, list(box.box)) == ("5", None, [2, 3, 7, 5])


@pytest.mark.parametrize(("given", "case"), [("Mu\u0308ller\u00a0 17 ", "Müller 17"), (None, None), (" ", None)])
def test_a_case_is_one_case_however_it_was_typed(source, tmp_path, given, case):
    document = json.loads((source / "annotations.json").read_text())
    document["images"][0] |= {"case": given, "width": None}
    (source / "annotations.json").write_text(json.dumps(document))
    convert(source, "voc", tmp_path / "out")
    assert read(tmp_path / "out", Scheme()).labelled.records[0].extras.get("case") == case


def test_a_labelme_mask_is_read(folder):
    shape = {"label": "1", "shape_type": "mask", "points": [[4, 6], [6, 7]]}
    shape["mask"] = base64.b64encode(synthetic.png(np.ones((2, 3)))).decode()
    given = folder({"labels/a.json": {"imagePath": "..\\img\\a.png", "shapes": [shape]}, "img/a.png": PNG})
    (record,) = records(given)
    assert (record.file_name, record.shapes[0].mask(WIDTH, HEIGHT).box) == ("img/a.png", (4, 6, 3, 2))


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"Annotations/a.xml": voc(), "JPEGImages/a.png": PNG}, "a.png"),
        ({"a.xml": voc(name="D:\\slides\\a.png"), "A.PNG": PNG}, "a.png"),
        ({"renamed.xml": voc(), "renamed.png": PNG}, "renamed.png"),
    ],
)
def test_images_are_found_as_sets_are_laid_out(folder, files, name):
    (record,) = records(folder(files))
    assert (record.file_name, record.content(), record.shapes[0].box) == (name, PNG, (10, 5, 20, 40))


def test_label_schemes():
    expected = {"chr1": "1", "A1": "1", " g22 ": "22", "07": "7", "x": "X", "23": "X", "24": "Y", "Mar": "marker"}
    expected |= dict.fromkeys(["B1", "25", "nucleus"])
    assert Scheme().understand(expected) == expected
    assert Scheme(0).understand(["0", "21", "22", "23"]) == {"0": "1", "21": "22", "22": "X", "23": "Y"}
    assert Scheme(renamed={"0": "skip"}).understand(["0", "1"]) == {"0": "skip", "1": "1"}
    with pytest.raises(InputError, match="--first-number"):
        Scheme().understand(["5"], declared=["0", "5"])


def test_yolo_indexes_without_names_are_asked_about(folder):
    given = folder({"a.txt": "\ufeff4 0.5 0.5 0.1 0.1\r\n\r\n", "a.png": PNG})
    with pytest.raises(InputError, match="--first-number"):
        records(given)
    assert [shape.label for shape in records(given, first_number=0)[0].shapes] == ["5"]


def test_a_manifest_as_a_spreadsheet_saves_it(folder):
    manifest = "\ufeffCrops, 2024;;\r\n Case ;File Name;Class\r\nA,\xa01;1\\a.png;chr2\r\n;;\r\n"
    first, second = records(folder({"1/a.png": PNG, "x/b.png": PNG, "x/Thumbs.db": "", "list.CSV": manifest}))
    assert (first.shapes[0].label, first.extras["case"], second.shapes[0].label) == ("2", "A, 1", "X")


def test_a_manifest_with_other_headings(folder):
    (record,) = records(folder({"1/a.png": PNG, "m.csv": "file_path,class_name,cell_id,Case ID\na.png,2,c,A"}))
    assert (record.shapes[0].label, record.extras["cell"], record.extras["case"]) == ("2", "c", "A")


def test_every_bad_record_is_named_and_nothing_is_written(folder, tmp_path):
    files = {"1.xml": voc("nucleus"), "2.xml": voc(xmax=10), "3.xml": voc(width=7), "4.xml": voc(), "a.png": PNG}
    with pytest.raises(InputError) as raised:
        convert(folder(files), "coco", tmp_path / "out")
    lines = sorted(str(raised.value).splitlines())
    for line, parts in zip(lines, [("1.xml", "'nucleus'"), ("2.xml", "empty"), ("3.xml", "7 by")], strict=True):
        assert all(part in line for part in parts)
    assert [path.name for path in tmp_path.iterdir()] == ["given"]


def coco_with(**annotation):
    return {
        "images": [{"id": 1, "file_name": "a.png", "width": 9, "height": 9}],
        "categories": [{"id": 1, "name": "1"}],
        "annotations": [{"image_id": 1, "category_id": 1, "bbox": [1, 1, 2, 2]} | annotation],
    }


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.json": '{"images": ['}, "a.json: It is not valid JSON"),
        ({"a.json": coco_with(image_id=2)}, "annotation 1: No image"),
        ({"a.json": coco_with(bbox=[20, 20, 2, 2])}, "outside the image"),
        ({"a.json": coco_with(segmentation=[[1, 1, 2, 2]])}, "three corners"),
        ({"a.json": coco_with(segmentation={"size": [9, 9], "counts": "55"})}, "does not cover"),
        ({"a.json": coco_with(segmentation={"size": [3, 3], "counts": [4, 5]})}, "not the size"),
        ({"a.xml": '<!DOCTYPE a [<!ENTITY e "1">]>' + voc("&e;")}, "entities"),
        ({"a.xml": voc(), "b.json": coco_with()}, "--from"),
        ({"a.txt": "0 50 50 10 10", "a.png": PNG}, "line 1: Coordinates must be fractions"),
        ({"1/a.png": PNG, "m.csv": "file\nb.png"}, "m.csv, line 2: There is no image"),
        ({"1/a.png": PNG, "m.csv": "file,case\na.png,Smith, A"}, "line 2: It has more values than headings"),
        ({"a.png": PNG}, "No labels as coco, labelme"),
    ],
)
def test_a_bad_source_names_its_cause(folder, files, cause):
    with pytest.raises(InputError, match=cause):
        records(folder(files))


def test_a_name_in_a_label_file_stays_inside_source_and_output(folder, tmp_path):
    (tmp_path / "other.png").write_bytes(PNG)
    document = coco_with()
    document["images"][0]["file_name"] = "../other.png"
    reading = convert(folder({"a.json": document}), "voc", tmp_path / "out")
    assert reading.labelled.records[0].image is None
    assert list(tmp_path.rglob("*.xml")) == [tmp_path / "out/other.xml"]


def test_no_file_is_replaced(source, folder, tmp_path):
    for _ in range(2):
        convert(source, "coco", tmp_path / "out")
    with pytest.raises(InputError, match="would be lost"):
        convert(folder({"a.xml": voc(), "a.png": PNG}), "coco", tmp_path / "out")
    assert not (tmp_path / "out/a.png").exists()
    with pytest.raises(InputError, match="both be written"):
        convert(folder({"b.xml": voc(name="a.jpg"), "a.jpg": PNG}), "labelme", tmp_path / "new")


def test_a_zip_is_read_within_its_limits(source, tmp_path, monkeypatch):
    archive = tmp_path / shutil.make_archive(tmp_path / "set", "zip", tmp_path, "source")
    convert(archive, "coco", tmp_path / "out")
    assert (tmp_path / "out" / NAME).read_bytes() == PNG
    with zipfile.ZipFile(archive, "a") as opened:
        opened.writestr("../stray.txt", "")
    with pytest.raises(InputError, match="outside its folder"):
        convert(archive, "coco", tmp_path / "out")
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more"):
        convert(archive, "coco", tmp_path / "out")
    archive.write_bytes(archive.read_bytes()[:500])
    with pytest.raises(InputError, match="truncated"):
        convert(archive, "coco", tmp_path / "out")


def test_the_command_says_how_it_understood_the_source(folder, tmp_path):
    given = folder({"a.xml": voc(name="p7_1.png"), "b.xml": voc("dirt", name="p7_2.png")})
    arguments = ["convert", str(given), "--to", "coco", "--out", str(tmp_path / "out"), "--group-by", "(.*)_"]
    refused = CliRunner().invoke(main, arguments)
    assert (refused.exit_code, "--label 'dirt=CLASS'" in refused.output) == (1, True)
    done = CliRunner().invoke(main, [*arguments, "--label", "dirt=skip"])
    assert done.exit_code == 0
    assert all(line in done.output for line in ("Images: 2, objects: 1, cases: 1", "'A1' is 1: 1", "not found"))
