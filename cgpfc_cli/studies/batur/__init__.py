"""Batur and Diri's experiment."""

from pathlib import Path

from cgpfc_cli.studies.paper import Paper

# datasets is its Table 1, accuracy its Tables 2-4, and subsets its Tables 5 and 6.
PAPER = Paper(Path(__file__).parent / "published")
SET_BASED = ("lfsairs2", "lfspairs2", "lfsairs1", "lfspairs1", "sga")
SEQUENTIAL = ("sfs", "bes")
