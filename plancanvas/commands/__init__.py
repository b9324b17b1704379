"""The commands of the loop. The hot ones import no third-party package."""
