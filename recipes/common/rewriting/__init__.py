"""Labelled sentence pairs, made by rule from open text."""
