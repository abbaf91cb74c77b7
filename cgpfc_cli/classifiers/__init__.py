"""The classifiers that score a feature set, and the baselines."""
