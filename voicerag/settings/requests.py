"""Where confirmed requests are kept, and where they are sent."""

import logging
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import (
    AnyHttpUrl,
    Field,
    SecretStr,
    StringConstraints,
    field_validator,
    model_validator,
)

from voicerag.settings.section import Section

if TYPE_CHECKING:
    from apprise import NotifyBase


def notification_service(url: str) -> "NotifyBase":
    from apprise import Apprise

    # What these log may quote the URL, and so its password.
    for library in ("apprise", "urllib3"):
        logging.getLogger(library).setLevel(logging.CRITICAL + 1)
    if (service := Apprise.instantiate(url)) is None:
        raise ValueError('give an Apprise URL, such as "mailtos://desk:password@example.org".')
    return service


class RequestSettings(Section):
    file: str | None = None
    command: tuple[Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")], ...] = ()
    url: SecretStr | None = None
    notify: tuple[SecretStr, ...] = ()
    timeout_s: float = Field(default=30, gt=0, le=600)
    retry_s: float = Field(default=60, gt=0, le=3600)

    @property
    def has_destination(self) -> bool:
        return bool(self.command or self.url or self.notify)

    @field_validator("notify", mode="before")
    @classmethod
    def _are_known_services(cls, given: object) -> list[str]:
        """One URL will do for a list. Every mistake is raised here, where it is not quoted."""
        listed = given if isinstance(given, list | tuple) else [given]
        urls = [u.get_secret_value() if isinstance(u, SecretStr) else str(u) for u in listed]
        return [url.strip() for url in urls if notification_service(url.strip()) is not None]

    @field_validator("url", mode="before")
    @classmethod
    def _is_a_web_address(cls, url: object) -> object:
        if url is None or isinstance(url, SecretStr):
            return url
        try:
            return str(AnyHttpUrl(str(url)))
        except ValueError:
            # The address is not quoted, since it may hold a secret.
            raise ValueError('give a whole address, such as "https://example.org/hook".') from None

    @model_validator(mode="after")
    def _has_one_destination(self) -> Self:
        if self.command and self.url:
            raise ValueError("give command or url, not both. A command can post to a URL as well.")
        return self
