"""The cell screen's speed, in Chromium with no GPU.

    KARYO_BENCH_IMAGES=FOLDER make bench ARGS=tests/benchmarks/test_editor.py

The first ten images of the folder are edited, and the next ten time an upload. Without one, synthetic cells stand in.
"""

import os
import time
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest

from inference import images
from inference.geometry import point_at
from inference.synthetic import Style, normal, png, spread
from tests.browser.cells import across
from tests.browser.chromium import chromium, sign_in
from tests.browser.screen import Screen, middle
from tests.browser.seeding import seeder
from tests.server import Server

CELLS = 10
WINDOW = {"width": 1920, "height": 1080}

# Times are taken in the page. A cell is open when the frame that shows its image has been drawn; an edit runs
# from the key or button that makes it to the page's saying that it is saved.
WATCH = """
window.timings = { opened: [], confirmed: [] };
let input = 0, shown, saving = false;
for (const type of ["keydown", "pointerup"]) addEventListener(type, (event) => (input = event.timeStamp), true);
new MutationObserver(() => {
  const spread = document.querySelector('[aria-label=Spread][aria-busy=false]');
  if (spread && spread !== shown) {
    const start = input;
    shown = spread;
    requestAnimationFrame(() => setTimeout(() => timings.opened.push(performance.now() - start)));
  }
  const now = document.querySelector('[aria-label=Saving]')?.textContent.startsWith("Saving");
  if (saving && !now) timings.confirmed.push(performance.now() - input);
  saving = now;
}).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
"""

# One input event a frame for three seconds. The browser asks for the next frame only when it has coped with the last.
FRAMES = """
async ([kind, x, y]) => {
  const target = document.elementFromPoint(x, y).closest(".cell-stage");
  const start = await new Promise(requestAnimationFrame);
  let frames = 0, now = start;
  for (; now - start < 3000; frames++) {
    const turn = (now - start) / 400;
    const at = { bubbles: true, cancelable: true, pointerId: 1, clientX: x, clientY: y };
    const deltaY = -20 * Math.sign(Math.sin(turn));
    if (kind === "wheel") target.dispatchEvent(new WheelEvent("wheel", { ...at, deltaY }));
    else {
      const moved = { clientX: x + 150 * Math.sin(turn), clientY: y + 150 * (1 - Math.cos(turn)) };
      target.dispatchEvent(new PointerEvent("pointermove", { ...at, ...moved }));
    }
    now = await new Promise(requestAnimationFrame);
  }
  return (1000 * frames) / (now - start);
}
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("editor")) as server:
        yield server


def ten_files(first):
    if folder := os.environ.get("KARYO_BENCH_IMAGES"):
        paths = sorted(path for path in Path(folder).iterdir() if path.suffix.lower() in images.SUFFIXES)
        files = [(path.name, path.read_bytes()) for path in paths[first : first + CELLS]]
    else:
        files = [(f"{seed}.png", png(spread(seed)[0])) for seed in range(first, first + CELLS)]
    print(f"\n{len(files)} cells from {folder or 'the synthetic generator'}")
    return files


@pytest.fixture(scope="module")
def files():
    return ten_files(0)


@pytest.fixture(scope="module")
def case(server, files):
    client = server.admin()
    case = client.post("/api/cases/", {"accession": "Benchmark"})["id"]
    cells = [cell["id"] for name, content in files for cell in client.upload(case, name, content)["added"]]
    assert all(client.analysed(cell)["state"] == "ready" for cell in cells)
    return case, cells


@pytest.fixture
def page(browser, server):
    context = browser.new_context(viewport=WINDOW)
    context.add_init_script(WATCH)
    page = context.new_page()
    sign_in(page, server.admin())
    yield page
    context.close()


def report(name, times, target):
    assert times
    median, p95 = np.percentile(times, [50, 95])
    print(f"\n{name}: median {median:.0f} ms, 95th percentile {p95:.0f} ms of {len(times)}; target {target} ms", end="")


def timed(page, kind, action):
    page.evaluate("(kind) => (timings[kind].length = 0)", kind)
    action()
    return page.wait_for_function("(kind) => timings[kind][0]", arg=kind).json_value()


def test_opening_a_cell(server, page, case):
    case, cells = case
    from_case, from_previous = [], []
    for cell in reversed(cells):  # Backwards, so that none has been loaded ahead.
        page.goto(f"{server.url}/cases/{case}", wait_until="networkidle")
        from_case.append(timed(page, "opened", page.locator(f'a[href="/cells/{cell}"]').first.click))
    for _ in cells[1:]:
        page.wait_for_timeout(500)
        from_previous.append(timed(page, "opened", lambda: page.keyboard.press("PageDown")))
    report("Open from the case's page", from_case, 300)
    report("Open the next cell", from_previous, 300)


def test_confirming_an_edit(server, page, case):
    arranging, reshaping = [], []
    for cell in case[1]:
        screen = Screen(page, server.admin(), cell).open()
        longest = max(screen.stored()["chromosomes"], key=lambda each: each["length"])
        axis = np.array(longest["axis"], np.float32)
        screen.sprite(longest["id"]).click()
        for key in ("9", "f", "Shift+F", "Control+z", "Control+z", "Control+z"):
            arranging.append(timed(page, "confirmed", lambda key=key: page.keyboard.press(key)))
            screen.settled()
        strokes = {"c": across(axis, 0.5), "t": axis, "b": across(axis, 0.3), "e": [point_at(axis, 0.1)]}
        for key, stroke in strokes.items():
            screen.press(key)
            reshaping.append(timed(page, "confirmed", lambda screen=screen, stroke=stroke: screen.stroke(stroke)))
            screen.settled()
    report("Confirm a class, flip, mirror or undo", arranging, 100)
    report("Confirm a cut, trace, brush or eraser stroke", reshaping, 100)
    report("Confirm any edit", arranging + reshaping, 100)


def test_from_an_upload_to_its_karyogram(server, page, case):
    """The cell is opened as soon as its card appears, or else once the card shows the count. `case` warms the model."""
    times = {"": [], "chromosomes": []}
    for number, ((name, content), awaited) in enumerate(zip(ten_files(CELLS), cycle(times))):
        empty = server.admin().post("/api/cases/", {"accession": f"Single {number}"})["id"]
        page.goto(f"{server.url}/cases/{empty}", wait_until="networkidle")
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Add images").click()
        start = time.perf_counter()
        chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})
        page.wait_for_function("(text) => document.querySelector('.cell-card')?.innerText.includes(text)", arg=awaited)
        page.get_by_role("link", name="Open cell 1").click()
        page.wait_for_function("() => timings.opened.length && document.querySelector('.cell-map [role=option]')")
        page.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        times[awaited].append(1000 * (time.perf_counter() - start))
    report("Upload to karyogram, opened at once", times[""], 2000)
    report("Upload to karyogram, opened when analysed", times["chromosomes"], 2000)


def test_suggesting_a_class_during_an_upload(server, page, files, case):
    client, waits = server.admin(), []
    screen = Screen(page, client, case[1][0]).open()
    axes = [np.array(each["axis"], np.float32) for each in screen.stored()["chromosomes"] if each["length"] > 60]
    screen.press("t")
    for number, axis in enumerate(axes[:10]):
        other = client.post("/api/cases/", {"accession": f"Upload {number}"})["id"]
        uploaded = [client.upload(other, *file)["added"][0]["id"] for file in files[:3]]
        with page.expect_response(lambda answer: answer.url.endswith("/karyogram/") and not answer.json()["busy"]):
            screen.stroke(axis[:: len(axis) // 4 or 1])
            start = time.perf_counter()
        waits.append(1000 * (time.perf_counter() - start))
        client.analysed(uploaded[-1])
    report("The model's class for a new shape, during an upload", waits, 1000)


def test_frames_a_second_with_100_chromosomes_on_20_megapixels(server, page):
    grey, truth = spread(1, (normal("XX") * 3)[:100], Style(width=40, crossings=4, touching=6, size=(5472, 3680)))
    assert grey.size >= 20e6
    with seeder(server) as seed:
        (cell,) = seed([(png(grey), truth)])
    screen = Screen(page, server.admin(), cell).open()
    centre = middle(screen.spread.bounding_box())
    sprite = middle(screen.box(screen.slot("9")[0]))

    def measure(name, kind, point, held=True):
        page.mouse.move(*point)
        if held:
            page.mouse.down()
        rate = page.evaluate(FRAMES, [kind, *point])
        if held:
            screen.press("Escape")
            page.mouse.up()
        print(f"\n{name}: {rate:.0f} frames a second; target 50", end="")

    measure("Pan the whole spread", "pointer", centre)
    screen.press("z")
    measure("Zoom the spread", "wheel", centre, held=False)
    screen.press("z", *"+++++")
    measure("Pan at high zoom", "pointer", centre)
    screen.press("z", "t")
    measure("Draw a stroke", "pointer", centre)
    screen.press("v")
    measure("Drag a chromosome", "pointer", sprite)
    measure("Zoom the karyogram", "wheel", sprite, held=False)
    assert screen.history() == []
