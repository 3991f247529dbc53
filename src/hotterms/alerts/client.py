"""One HTTP post. The URL is a secret, so no error of the library gets past here."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3

_TIMEOUT = 15
_LONGEST_ANSWER = 2**16
_HEADERS = {"Content-Type": "application/json; charset=utf-8", "User-Agent": "hotterms"}


class NoAnswer(Exception):
    pass


class Answer(NamedTuple):
    status: int
    text: str
    wait: float
    """The seconds that `Retry-After` asks for, as a number or as a date."""


def post(url: str, body: bytes, headers: Mapping[str, str]) -> Answer:
    """No redirect is followed: it would turn the post into a GET, whose success delivers nothing."""
    try:
        with _pool(url) as pool:
            settings = {"retries": False, "timeout": _TIMEOUT, "preload_content": False}
            with pool.urlopen(
                "POST", url, redirect=False, body=body, headers={**_HEADERS, **headers}, **settings
            ) as got:
                text, wait = got.read(_LONGEST_ANSWER).decode(errors="replace"), None
                with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
                    wait = urllib3.Retry().get_retry_after(got)
                return Answer(got.status, text, wait or 0)
    except urllib3.exceptions.HTTPError as error:
        raise NoAnswer(getattr(error.__cause__, "strerror", None) or type(error).__name__) from None


def _pool(url: str) -> urllib3.PoolManager:
    """urllib3 leaves the system's proxy settings to its caller."""
    parts = urlsplit(url)
    proxy = getproxies().get(parts.scheme)
    if not proxy or proxy_bypass(parts.netloc):
        return urllib3.PoolManager()
    address = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    login = urllib3.make_headers(proxy_basic_auth=address.auth and unquote(address.auth))
    return urllib3.ProxyManager(address.url, proxy_headers=login)
