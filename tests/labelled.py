"""Holding a text rule to the labelled cases in fixtures/language."""

from pathlib import Path

FOLDER = Path(__file__).parents[1] / "fixtures" / "language"
PASS_RATE = 0.95


def check_cases(name, rule):
    lines = (FOLDER / f"{name}.txt").read_text("utf-8").splitlines()
    cases = [line for line in lines if line and not line.startswith("#")]
    failed = {}
    for case in cases:
        given, _, wanted = case.removeprefix("! ").partition(" =>")
        if (found := rule(given)) != wanted.strip():
            failed[case] = found
    assert not {case: found for case, found in failed.items() if case.startswith("!")}
    assert len(failed) <= (1 - PASS_RATE) * len(cases), failed
    print(f"{name}: {len(cases) - len(failed)} of {len(cases)}", failed)
