"""Tells the files that build or configure a site from those that hold its facts."""

import re
from collections.abc import Collection

_BUILD_FILE = re.compile(
    r"(?:_?config(?:[._-][\w.-]+)?|package|[\w.-]+[-.](?:lock|config|schema)|[tj]sconfig[\w.-]*"
    r"|composer|bower|deno|manifest|[\w-]+-manifest|(?:docker-)?compose[\w.-]*|mkdocs|hugo|_quarto"
    r"|netlify|vercel|firebase|angular|renovate|dependabot|openapi|swagger|cloudcannon"
    r"|search(?:[-_]?(?:index|data))?|_?category_|_toc)\.(?:json|ya?ml)",
    re.IGNORECASE,
)
# A file with every key of one group at its top is a program's.
_SIGNATURES = [
    set(group.split("+"))
    for group in """dependencies devdependencies lockfileversion compileroptions manifest_version
    openapi swagger baseurl markdown_extensions remote_theme permalink plugins name+version+scripts
    name+version+main require+autoload on+jobs apiversion+kind start_url short_name+icons
    backend+collections site_name+nav site_name+theme services+volumes version+updates
    version+mappings hosts+tasks $schema+properties""".split()  # noqa: SIM905
]


def is_build_file(name: str) -> bool:
    return bool(_BUILD_FILE.fullmatch(name))


def are_build_keys(keys: Collection[str]) -> bool:
    lowered = {key.lower() for key in keys}
    return any(signature <= lowered for signature in _SIGNATURES)
