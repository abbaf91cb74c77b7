"""Batur and Diri's experiment."""
