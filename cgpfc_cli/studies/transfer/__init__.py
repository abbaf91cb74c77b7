"""Train on one study, and test on another."""
