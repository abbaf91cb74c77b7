"""Our methods beside the papers' and plain baselines."""
