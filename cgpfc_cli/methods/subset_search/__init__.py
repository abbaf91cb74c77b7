"""Batur and Diri's searches for a subset of genes."""
