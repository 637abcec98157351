"""The Hebrew Treebank's news sentences, with their words cut as the IAHLT treebanks cut theirs."""

from treematch.trees.conllu import Range, Sentence

SUFFIXES = ("נו", "הם", "הן", "כם", "כן", "ני", "ו", "ה", "ם", "ן", "י", "ך")


def _written_pieces(form, pieces):
    """Return the spelling of each piece within `form`, with "" for one that is not written, or None."""
    written = ["" if piece in ("ה_", "_של_", "_את_") else piece for piece in pieces]
    if "".join(written) == form:
        return written
    if len(pieces) > 2 and pieces[-2] == "את":
        written[-2] = ""
    *prefixes, stem, pronoun = (at for at, piece in enumerate(written) if piece)
    rest = form[sum(len(written[at]) for at in prefixes) :]
    written[pronoun] = next((suffix for suffix in SUFFIXES if rest[1:].endswith(suffix)), "")
    written[stem] = rest.removesuffix(written[pronoun])
    return written if written[pronoun] and "".join(written) == form else None


def as_written(sentence):
    """Drop the articles and particles that HTB restores, and spell pronoun suffixes as in the text.

    Returns None for the few sentences where that fails.
    """
    words = list(sentence.words)
    for token in sentence.notes.ranges:
        pieces = words[token.first - 1 : token.last]
        if sum(piece != "ה_" for piece in pieces) < 2 or not (written := _written_pieces(token.form, pieces)):
            return None
        words[token.first - 1 : token.last] = written
    kept = [at for at, word in enumerate(words) if word]
    number = {0: 0} | {old + 1: new for new, old in enumerate(kept, 1)}
    if not number.keys() >= set(sentence.heads):
        return None
    columns = words, sentence.heads, sentence.tags, sentence.relations, sentence.lemmas, sentence.notes.misc
    words, heads, tags, relations, lemmas, misc = (column and tuple(column[at] for at in kept) for column in columns)
    ranges = tuple(Range(number[t.first], number[t.last], t.form, t.misc) for t in sentence.notes.ranges)
    notes = sentence.notes._replace(ranges=ranges, misc=misc, feats=None, xpos=None)
    return Sentence(words, tuple(map(number.get, heads)), tags, relations, lemmas, notes)
