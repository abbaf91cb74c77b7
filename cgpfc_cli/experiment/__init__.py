"""Configs, splits, tasks, the runner and its store."""
