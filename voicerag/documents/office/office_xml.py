"""The zipped XML in which Office and OpenDocument files are kept."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from voicerag.documents.tree import Unreadable
from voicerag.documents.unpacking import refuse_if_large

# lxml gives its elements no types.
Element = Any


class Package:
    """Its XML comes without namespaces, which differ between versions of one format."""

    def __init__(self, data: bytes) -> None:
        # Office wraps an encrypted file in the container of its old formats.
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            raise Unreadable(
                "it is encrypted, or in an old Office format; save a new copy without a password"
            )
        self._zip = ZipFile(BytesIO(data))
        refuse_if_large(sum(part.file_size for part in self._zip.infolist()))
        self._names = {name.lower().replace("\\", "/"): name for name in self._zip.namelist()}
        self._parsed: dict[str, Element] = {}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._names

    def xml(self, part: str, *, lenient: bool = False) -> Element:
        if part not in self._parsed:
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, recover=lenient)
            root = etree.fromstring(self._zip.read(self._names[part.lower()]), parser)
            # Office stores a new feature twice, the second time for old versions of itself.
            etree.strip_elements(root, "{*}Fallback", with_tail=False)
            self._parsed[part] = without_namespaces(root)
        return self._parsed[part]

    def stream(self, part: str, *tags: str) -> Iterator[Element]:
        """The elements with these tags, with namespaces. Each is dropped when the next is taken."""
        with self._zip.open(self._names[part.lower()]) as file:
            wanted = [f"{{*}}{tag}" for tag in tags]
            for _, element in etree.iterparse(file, tag=wanted, resolve_entities=False):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]

    def related(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind that `part` refers to, by the id under which it does."""
        folder, name = posixpath.split(part)
        index = posixpath.join(folder, "_rels", f"{name}.rels")
        paths = {
            link.get("Id"): posixpath.join("/", folder, unquote(link.get("Target")))
            for link in (self.xml(index) if index in self else ())
            if link.get("Type", "").endswith(f"/{kind}")
        }
        found = {key: posixpath.normpath(path).lstrip("/") for key, path in paths.items()}
        return {key: path for key, path in found.items() if path in self}

    def related_xml(self, part: str, kind: str) -> Element:
        """The first such part, or an empty element."""
        path = next(iter(self.related(part, kind).values()), None)
        return self.xml(path) if path else etree.Element("absent")

    def main_part(self, root_tag: str) -> str:
        (part,) = self.related("", "officeDocument").values()
        if self.xml(part).tag != root_tag:
            raise ValueError(f"the main part is no {root_tag}")
        return part


def without_namespaces(root: Element) -> Element:
    """A reference to another part, such as `r:id`, becomes `r-id`."""
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
        for name, value in element.items():
            space, _, local = name.rpartition("}")
            if space:
                del element.attrib[name]
                element.set(f"r-{local}" if space.endswith("/relationships") else local, value)
    return root


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")


def is_set(flag: Element | None) -> bool:
    """For an element such as `<b/>`, which is on unless its `val` says otherwise."""
    return flag is not None and is_true(flag.get("val", "1"))


def setting(holders: Sequence[Element], path: str, attribute: str = "val") -> str | None:
    """The value from the first holder that has it."""
    values = (found.get(attribute) for holder in holders for found in holder.iterfind(path))
    return next((value for value in values if value is not None), None)


def lineage(style: Element | None, parent_of: Callable[[Element], Element | None]) -> list[Element]:
    """The style and those that it is based on, which in a damaged file may form a ring."""
    styles: list[Element] = []
    while style is not None and style not in styles:
        styles.append(style)
        style = parent_of(style)
    return styles
