"""Plain classifiers to compare with."""
