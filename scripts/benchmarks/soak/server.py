"""The `voicerag` command, with its costliest models replaying most of their answers.

Ten thousand turns would otherwise take hours. All else is as in service.
"""

import json
import os
import sys
from unittest.mock import patch

from scripts.benchmarks.replaying import Replayer
from scripts.benchmarks.soak.recogniser import ReplayingRecogniser
from voicerag.cli import main
from voicerag.settings import Settings
from voicerag.shared_models import Models

REAL_EVERY_VARIABLE = "SOAK_REAL_EVERY"
COUNTS_PREFIX = "Model calls: "


def run() -> None:
    replayer = Replayer(int(os.environ[REAL_EVERY_VARIABLE]))

    def models(settings: Settings) -> Models:
        real = Models(settings).recogniser
        real.stream(partials=True).close()  # As the server would, to load all of it.
        recogniser = ReplayingRecogniser(real, replayer)
        return Models(settings, recogniser=recogniser, **replayer.text_models(settings))

    try:
        with patch("voicerag.engine.Models", models):
            main()
    finally:
        print(COUNTS_PREFIX + json.dumps(replayer.counts), file=sys.stderr)


if __name__ == "__main__":
    run()
