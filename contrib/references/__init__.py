"""The parts of `contrib.evaluate_references`. None of them uses plancanvas's own reading of plans."""
