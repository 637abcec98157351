"""The tags, relations and word shapes that parses use, in every language."""


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


UPOS = _names("""
    ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X
""")

# Universal Dependencies, with the subtypes that bear on who did what. The labeller needs the root last.
RELATIONS = _names("""
    acl acl:relcl advcl advmod amod appos aux aux:pass case cc ccomp clf compound compound:prt conj cop
    csubj csubj:pass dep det discourse dislocated expl fixed flat goeswith iobj list mark nmod nmod:poss
    nmod:unmarked nsubj nsubj:pass nummod obj obl obl:agent obl:unmarked orphan parataxis punct reparandum
    vocative xcomp root
""")

SHAPES = ("lower", "capitalized", "upper", "digit", "other")

TAG_IDS = {name: at for at, name in enumerate(UPOS)}
RELATION_IDS = {name: at for at, name in enumerate(RELATIONS)}


def relation_id(name: str) -> int:
    """Number a UD relation, dropping a subtype that we do not keep; anything else is `dep`."""
    name = name.lower().replace(":tmod", ":unmarked").replace(":npmod", ":unmarked")
    return RELATION_IDS.get(name, RELATION_IDS.get(name.partition(":")[0], RELATION_IDS["dep"]))
