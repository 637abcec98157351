from typing import Any

from ..languages import Language

class Rules:
    def __init__(self, language: Language, optional_marks: str, weighting: dict[str, Any]) -> None: ...
