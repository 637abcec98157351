"""CSV, TSV, JSON Lines and .xlsx: reading them as their owners saved them, and writing results alike."""
