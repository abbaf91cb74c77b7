"""Steps that are fitted on training samples and replayed on new ones."""
