"""The classifiers that score a method's features."""
