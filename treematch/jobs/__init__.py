"""The commands' work on whole files: scoring, evaluating, training and mining."""
