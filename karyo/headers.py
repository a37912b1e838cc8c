"""What browsers may do with Karyo's responses."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

POLICY = "Content-Security-Policy"
NOTHING = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

View = Callable[[HttpRequest], HttpResponseBase]


def page_policy(nonce: str) -> str:
    """Only Karyo's own files, and the style elements that its components add with this nonce."""
    return (
        f"default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'nonce-{nonce}'; "
        "img-src 'self' blob: data:; font-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )


def cautious_defaults(view: View) -> View:
    """Unless a view says otherwise, its response is kept in no cache and can load or run nothing."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = view(request)
        response.headers.setdefault("Cache-Control", "no-store")
        # The policy would also bind the browser's own PDF viewer.
        if response.get("Content-Type") != "application/pdf":
            response.headers.setdefault(POLICY, NOTHING)
        return response

    return middleware
