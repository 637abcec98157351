"""The words that may replace a lemma, by relation and part of speech."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import permutations

from ..relations.synsets import Row
from ..relations.word_lists import WordLists
from .words import Word

WEAKEST = {"synonym": 0.66, "antonym": 0.66, "rival": 0.45}
LISTED_WEIGHT = 3


class Thesaurus:
    """`words` show each lemma's usual tag. Unlisted relations must be stronger by `doubt`.

    A verb's synonym may be two words if the second is one of `particles`.
    """

    def __init__(
        self,
        relations: Iterable[Row],
        word_lists: WordLists,
        words: Iterable[Word],
        *,
        doubt: float = 0.0,
        particles: Collection[str] = (),
    ) -> None:
        self._options: defaultdict[tuple[str, str, str], list[str]] = defaultdict(list)
        self.alike: set[tuple[str, str]] = set()
        seen = Counter((word.lemma, word.tag) for word in words)
        usual = {lemma.lower(): (lemma, tag) for (lemma, tag), _ in reversed(seen.most_common())}
        # A listed pair holds only for the part of speech that it is listed under.
        lists = (word_lists.groups(name) for name in ("synonyms", "antonyms", "rivals", "derived"))
        listed = {pair for groups in lists for group in groups for pair in permutations(group, 2)}
        for first, second, relation, strength in relations:
            if relation in ("synonym", "derived", "broader"):
                self.alike |= {(first, second), (second, first)}
            if strength < WEAKEST.get(relation, 2) + doubt or (first, second) in listed:
                continue
            for one, other in ((first, second), (second, first)):
                start, *particle = other.split(" ", 1)
                if one in usual and start in usual and usual[one][1] == usual[start][1]:
                    lemma, tag = usual[one]
                    if not particle or (tag == "VERB" and relation == "synonym" and particle[0] in particles):
                        self._options[relation, tag, lemma].append(" ".join([usual[start][0], *particle]))
        for relation in WEAKEST:
            for tag, groups in word_lists.sections(relation + "s").items():
                for one, other in (pair for group in groups for pair in permutations(group, 2)):
                    self._options[relation, tag, one] += [other] * LISTED_WEIGHT

    def options(self, relation: str, tag: str, lemma: str) -> list[str]:
        return self._options.get((relation, tag, lemma), [])
