"""Keeps a public site from using an import to reach the operator's own network."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

from httpx import URL, Request

from voicerag.operations.site_import.fetching import Failed, Missed

Address = IPv4Address | IPv6Address
_PRIVATE = "it is at a private address"


class Reach:
    """An httpx request hook. Only a site that is itself private may be read at its address."""

    def __init__(self, start: URL) -> None:
        self._host = start.raw_host.decode()
        found = addresses_of(self._host)
        self._own = [] if any(map(is_public, found)) else found

    def __call__(self, request: Request) -> None:
        host, dialled = request.url.raw_host.decode(), []
        if host.removeprefix("www.") != self._host.removeprefix("www."):
            if not (found := addresses_of(host)):
                raise Failed(f"{host} cannot be found")
            if not all(map(self._allows, found)):
                raise Missed(_PRIVATE)

        def check_peer(event: str, details: dict[str, Any]) -> None:
            """A name may give another address the second time. A proxy's own does not count."""
            if event == "connection.connect_tcp.started":
                dialled.append(details["host"])
            elif event == "connection.connect_tcp.complete" and dialled[-1] == host:
                stream = details["return_value"]
                if not self._allows(ip_address(stream.get_extra_info("server_addr")[0])):
                    stream.close()
                    raise Missed(_PRIVATE)

        request.extensions["trace"] = check_peer

    def _allows(self, address: Address) -> bool:
        is_here = address.is_loopback and any(own.is_loopback for own in self._own)
        return is_public(address) or address in self._own or is_here


def is_public(address: Address) -> bool:
    return (getattr(address, "ipv4_mapped", None) or address).is_global


def addresses_of(host: str) -> list[Address]:
    try:
        return [ip_address(found[4][0]) for found in socket.getaddrinfo(host, None)]
    except (OSError, UnicodeError):
        return []
