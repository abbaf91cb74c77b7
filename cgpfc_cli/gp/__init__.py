"""The compiled search for a formula, and its objectives."""
