"""Saves a Markdown knowledge base in each format, and scores each copy on the same cases.

python -m scripts.benchmarks.formats SET    (a folder with kb/ and cases.jsonl)
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from scripts.benchmarks.office import WRITERS
from voicerag.documents.folder import read_folder
from voicerag.index.passages import passages_of
from voicerag.settings.load import FILE_NAME


def _passages(kb: Path) -> Counter[tuple[object, ...]]:
    found = (passage for document in read_folder(kb).documents for passage in passages_of(document))
    return Counter((passage.source, passage.headings, passage.sentences) for passage in found)


def _save_copy(kb: Path, copy: Path, format_name: str) -> None:
    suffix, write = WRITERS[format_name]
    for document in read_folder(kb).documents:
        path = copy / f"{document.id}{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(write(document.blocks))
    if (kb / FILE_NAME).is_file():
        (copy / FILE_NAME).write_bytes((kb / FILE_NAME).read_bytes())


def _score(cases: Path, kb: Path) -> str:
    command = [sys.executable, "-m", "voicerag", "eval", str(cases), "--kb", str(kb), "--json"]
    score = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return f" {score['right']:.1%} | {score['wrong']:.1%} |"


def main(
    folder: Annotated[Path, typer.Argument(metavar="SET")],
    score: Annotated[bool, typer.Option(help="Also answer the cases, which takes minutes.")] = True,
) -> None:
    kb = folder / "kb"
    original = _passages(kb)
    print("| format | passages as in Markdown |" + " right | wrong |" * score)
    print("| --- | --- |" + " --- | --- |" * score)
    for name in ("Markdown", *WRITERS):
        with TemporaryDirectory() as scratch:
            copy = kb
            if name in WRITERS:
                _save_copy(kb, copy := Path(scratch), name)
            same = (_passages(copy) & original).total()
            scores = _score(folder / "cases.jsonl", copy) if score else ""
            print(f"| {name} | {same} of {original.total()} |{scores}", flush=True)


if __name__ == "__main__":
    typer.run(main)
