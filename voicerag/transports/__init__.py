"""Ways for audio to reach the pipeline. A transport decides nothing."""
