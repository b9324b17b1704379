"""Takes the makers' own agent programs through a review, against a scripted model."""
