import time
from concurrent.futures import ThreadPoolExecutor

from annotation.cases import files, pictures


def test_a_missing_file_is_made_once_for_all_who_ask_together(make_cell):
    cell, made = make_cell(), []

    def make():
        time.sleep(0.05)
        files.save_derived(cell, "new", b"content")
        made.append(cell)

    with ThreadPoolExecutor(4) as pool:
        paths = set(pool.map(lambda _: pictures.derived(cell, "new", make), range(4)))
    assert (made, paths) == ([cell], {files.derived_path(cell, "new")})
