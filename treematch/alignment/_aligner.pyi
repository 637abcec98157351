from ..analysis import AnalyzedTexts
from .records import Alignment, WordMatcher
from .settings import AlignmentSettings

class Aligner:
    def __init__(
        self, texts: AnalyzedTexts, settings: AlignmentSettings, word_matcher: WordMatcher | None = None
    ) -> None: ...
    def judged_pairs(self, left: int, right: int) -> list[tuple[int, int]]: ...
    def alignment(self, left: int, right: int) -> Alignment: ...
