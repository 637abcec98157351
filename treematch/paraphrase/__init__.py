"""Whether two texts say the same thing, and where they differ."""
