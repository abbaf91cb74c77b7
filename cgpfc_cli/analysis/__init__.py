"""A user's own file to a validated model, and predictions from it."""
