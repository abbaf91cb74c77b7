"""The papers and our own comparisons: published tables, claims and reports."""
