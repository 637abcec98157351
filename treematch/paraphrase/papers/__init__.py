"""The methods of three papers, which our own is measured against."""
