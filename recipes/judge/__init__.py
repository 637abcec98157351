"""Trains the bundled judges."""
