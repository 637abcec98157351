"""The English recipes, with their sources and rules."""
