"""Emergencies as people describe them, and the everyday troubles that sound alike."""

import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files


def alarming_scenes(kinds: Iterable[str]) -> list[str]:
    return [scene for kind in kinds for scene in _groups("alarming")[kind]]


def everyday_scenes() -> list[str]:
    return [scene for group in _groups("everyday").values() for scene in group]


@cache
def _groups(name: str) -> dict[str, list[str]]:
    return tomllib.loads((files(__name__) / f"{name}.toml").read_text("utf-8"))
