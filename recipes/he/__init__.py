"""The Hebrew recipes, with their sources and rules."""
