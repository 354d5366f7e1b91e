"""The fictional sites that the accuracy floor is measured on."""

from pathlib import Path

SITES = sorted((Path(__file__).parents[2] / "fixtures" / "evaluation").glob("untidy*"))
