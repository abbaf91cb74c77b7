"""Tran, Xue and Zhang's experiment, and its ablation."""

from pathlib import Path

from cgpfc_cli.studies.paper import Paper

# datasets, accuracy and clusters are its Tables 1, 3 and 4.
PAPER = Paper(Path(__file__).parent / "published")
