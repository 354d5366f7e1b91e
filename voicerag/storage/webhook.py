"""Posting a request to the operator's URL, which may hold a secret and so is never shown."""

import asyncio
import logging
import ssl

import httpx

_MOST_REDIRECTS = 10


def post(url: str, body: bytes, key: str, timeout_s: float) -> str | None:
    """What went wrong, if anything. The library's own messages may quote the URL."""
    try:
        # The client's timeouts are for each read, and a slow server could outlast the claim.
        return asyncio.run(asyncio.wait_for(_post(url, body, key), timeout_s))
    except TimeoutError:
        return f"the server took longer than {timeout_s:g} s"
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ImportError) as error:
        if _is_about_a_certificate(error):
            return "the server's certificate is not trusted (SSL_CERT_FILE can name its authority)"
        return f"the server could not be reached ({type(error).__name__})"


async def _post(url: str, body: bytes, key: str) -> str | None:
    logging.getLogger("httpx").disabled = True  # It logs every URL that it is given.
    headers = {"Content-Type": "application/json", "Idempotency-Key": key}
    async with httpx.AsyncClient(timeout=None) as client:
        request = client.build_request("POST", url, content=body, headers=headers)
        for _ in range(_MOST_REDIRECTS):
            response = await client.send(request, stream=True)
            await response.aclose()
            status, following = response.status_code, response.next_request
            if following is None:
                return None if response.is_success else f"the server answered {status}"
            if request.method == "POST" and (fault := _fault_of(status, request.url, following)):
                return f"the server answered {status}, {fault}"
            request = following
    return "the server redirects without end"


def _fault_of(status: int, posted: httpx.URL, following: httpx.Request) -> str | None:
    """Why a redirect of the post is not followed.

    After 301, 302 or 303 a browser fetches the new address without the body. If the post was
    not taken, that page's 200 would pass for a receipt.
    """
    target = following.url
    if following.method == "POST":
        is_downgrade = (posted.scheme, target.scheme) == ("https", "http")
        return "to an address that is not encrypted" if is_downgrade else None
    path = posted.path.rstrip("/")
    is_respelt = target.path.rstrip("/") == path and (
        (target.scheme, target.netloc, target.path) != (posted.scheme, posted.netloc, posted.path)
    )
    if status == httpx.codes.MOVED_PERMANENTLY or (status == httpx.codes.FOUND and is_respelt):
        return "since it has moved; set url to the new address"
    # A sign-in page is told where to return to.
    if path and any(path in value for value in target.params.values()):
        return "asking to sign in; give url an address that needs none"
    return None


def _is_about_a_certificate(error: BaseException | None) -> bool:
    return error is not None and (
        isinstance(error, ssl.SSLCertVerificationError)
        or _is_about_a_certificate(error.__cause__ or error.__context__)
    )
