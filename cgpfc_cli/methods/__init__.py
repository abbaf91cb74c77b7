"""The estimators, and the classifiers that score their features."""
