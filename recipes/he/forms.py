"""The inflected forms of a Hebrew lemma, from the paradigm that running text bears out best."""

from functools import cache

from wordfreq import zipf_frequency

from .paradigms import paradigms, plain, with_final_letter


@cache
def commonness(form: str) -> float:
    return zipf_frequency(form, "he")


@cache
def forms(lemma: str, tag: str) -> tuple[str, ...]:
    """Return the lemma and then its other forms, in the order of `paradigms`."""
    fitting = [found.forms for found in paradigms(plain(lemma), tag) if found.forms[0] == plain(lemma)]
    options = [tuple(map(with_final_letter, option)) for option in fitting]
    # The first nine of a verb's forms are its third person and infinitive; a noun's second is its plural.
    telling = 9 if tag == "VERB" else 2
    return max(options, key=lambda option: sum(map(commonness, sorted(set(option[:telling])))), default=(lemma,))
