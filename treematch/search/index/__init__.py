"""A collection that is kept, and searched one query at a time."""

from .hits import Hit
from .index import Index, add_usable, search_results

__all__ = ["Hit", "Index", "add_usable", "search_results"]
