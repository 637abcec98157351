"""Rebuilds the bundled models; docs/data.md gives the data and the order."""
