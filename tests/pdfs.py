import pypdfium2


def text_of(pdf):
    """All text of a PDF, with each run of spaces and line ends as one space."""
    return " ".join(
        word for page in pypdfium2.PdfDocument(pdf) for word in page.get_textpage().get_text_range().split()
    )
