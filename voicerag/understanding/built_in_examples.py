"""The model-written turns that come with voicerag, by group."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def built_in_examples(name: str) -> dict[str, list[str]]:
    source = files("voicerag.understanding") / "examples" / f"{name}.toml"
    return tomllib.loads(source.read_text("utf-8"))
