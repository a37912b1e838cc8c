import pytest

from annotation.printing import print_pdf
from inference.errors import InputError
from tests.pdfs import text_of


@pytest.fixture
def printed(tmp_path):
    template = tmp_path / "note.typ"
    template.write_text('#import "/style.typ": *\n#show: styled.with(title: "Note")\n#data.words')
    return lambda words: print_pdf(template, {"words": words})


def test_text_stays_text_in_many_scripts(printed):
    words = ["Nguyễn", "Иванова", "Παπάς", "王小明", "김민준", '#panic("x")', "*a*", "$b$", "<c>", "d//e", "f--g"]
    pdf = printed(" ".join(words))
    assert b"<pdfaid:part>2</pdfaid:part>" in pdf
    assert set(words) <= set(text_of(pdf).split())


@pytest.mark.parametrize(("character", "code"), [("\U0010fffd", "10FFFD"), ("\U00018b00", "18B00")])
def test_a_character_that_no_font_has_is_named(printed, character, code):
    with pytest.raises(InputError, match=rf"No font has U\+{code}"):
        printed(f"A{character}")
