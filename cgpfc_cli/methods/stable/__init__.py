"""`StableSelector`."""
