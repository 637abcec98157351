"""Text and HTML views of plain data."""
