"""Builds and alters the zipped files of Office and OpenDocument."""

import re
from io import BytesIO
from zipfile import ZipFile


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def packed(parts):
    with ZipFile(file := BytesIO(), "w") as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return file.getvalue()


def repacked(data, changes):
    """A change is a part's new text, or a pattern in it and what replaces its first match."""
    with ZipFile(BytesIO(data)) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    for name, change in changes.items():
        if isinstance(change, tuple):
            change, count = re.subn(*change, parts[name].decode(), count=1)
            assert count
        parts[name] = change
    return packed(parts)


def relationships(**targets):
    links = (f'<Relationship Id="{k}" Type="a/{k}" Target="{to}"/>' for k, to in targets.items())
    return f"<Relationships>{''.join(links)}</Relationships>"


def namespaces(prefixes):
    return " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in prefixes.split())
