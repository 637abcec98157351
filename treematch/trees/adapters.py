"""Plain data from spaCy's and NLTK's objects, without importing either."""

from typing import Any

from . import brackets, conllu


def is_spacy(value: object) -> bool:
    return any(kind.__module__ in ("spacy.tokens.doc", "spacy.tokens.span") for kind in type(value).__mro__)


def is_nltk(value: object) -> bool:
    return any(kind.__module__.startswith("nltk.tree") for kind in type(value).__mro__)


def spacy_sentence(doc: Any) -> tuple[conllu.Sentence, tuple[tuple[int, int], ...]]:
    """Return the columns of a Doc or Span, and its words' offsets in `doc.text`. White space is no word."""
    if not is_spacy(doc):
        raise ValueError(f"expected a spaCy Doc or Span, got {type(doc).__name__}")
    tokens = [token for token in doc if not token.is_space]
    if not tokens:
        raise ValueError("the spaCy text is blank")
    number = {token.i: at for at, token in enumerate(tokens, 1)}

    def head(token: Any) -> int:
        return next((number[above.i] for above in token.ancestors if above.i in number), 0)

    def column(name: str) -> conllu.Column:
        values = [getattr(token, name) for token in tokens]
        return tuple(value or conllu.EMPTY for value in values) if any(values) else None

    relations = column("dep_")
    sentence = conllu.Sentence(
        tuple(token.text for token in tokens),
        tuple(map(head, tokens)) if relations else None,
        column("pos_"),
        relations,
        column("lemma_"),
        conllu.Notes(xpos=column("tag_")),
    )
    starts = [token.idx - doc[0].idx for token in tokens]
    return sentence, tuple((start, start + len(token)) for start, token in zip(starts, tokens, strict=True))


def nltk_phrases(tree: Any) -> brackets.Phrases:
    if not is_nltk(tree):
        raise ValueError(f"expected an nltk.Tree, got {type(tree).__name__}")
    builder = brackets.Builder()
    end = object()
    pending = [tree]
    while pending:
        item = pending.pop()
        if item is end:
            builder.close()
        elif isinstance(item, list):
            builder.open(str(item.label()))  # type: ignore[attr-defined]
            pending += [end, *reversed(item)]
        elif isinstance(item, tuple):  # a chunker's (word, tag)
            builder.word(brackets.unescape(str(item[0])), str(item[1]))
        else:
            builder.word(brackets.unescape(str(item)))
    return builder.finish()
