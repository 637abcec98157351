"""Plumbing that every other part may use."""
