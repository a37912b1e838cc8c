import pypdfium2


def pictures_in(pdf):
    kinds = [pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]
    return sum(len(list(page.get_objects(kinds))) for page in pypdfium2.PdfDocument(pdf))


def text_of(pdf):
    """All text of a PDF, with each run of spaces and line ends as one space."""
    return " ".join(
        word for page in pypdfium2.PdfDocument(pdf) for word in page.get_textpage().get_text_range().split()
    )
