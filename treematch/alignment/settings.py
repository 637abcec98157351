"""The numbers behind an alignment. A model holds its own, since its network learned from what they gave.

The defaults are what files of format 1 were fitted with, and so must not change.
"""

from typing import NamedTuple


class Sameness(NamedTuple):
    """How surely one word can stand for another, from 0 to 1, and the cosine that a sign in their spelling needs."""

    # By vectors alone it is slope × (cosine - floor), up to a most.
    cosine_floor: float = 0.3
    cosine_slope: float = 1.25
    most_by_vectors: float = 0.75
    name_discount: float = 0.5  # names that are near in meaning are still different things
    most_for_rivals: float = 0.25

    respelled: float = 0.95  # equal but for optional letters
    respelled_cosine: float = 0.45
    typo: float = 0.85
    stem: float = 0.8
    stem_cosine: float = 0.55
    clipping: float = 0.9
    prefixed_name: float = 0.9
    root: float = 0.8  # two patterns of one root
    root_cosine: float = 0.55
    loose_root: float = 0.7
    loose_root_cosine: float = 0.4
    recut: float = 0.95  # pieces of one written word that was cut in two ways
    recut_letter: float = 0.8
    acronym: float = 0.9
    acronym_filler: float = 0.8  # a function word inside what an acronym stands for
    sounds_alike: float = 0.0  # in two scripts; at 0, sounds are not compared

    # A link of the lexicon gives a base, and a gain times its strength.
    synonym: float = 0.55
    synonym_gain: float = 0.4
    derived: float = 0.7
    derived_gain: float = 0.2
    broader: float = 0.4
    broader_gain: float = 0.25
    link_margin: float = 0.1  # a link names the relation unless it is this far below what was found before

    equal_cosine: float = 0.999  # such vectors need not be drawn together


class Blend(NamedTuple):
    """What a role-aware leaf has beside its word, and the limits of the two matches."""

    governor: float = 0.4
    neighbours: float = 0.55
    role: float = 0.3
    position: float = 0.5
    phrase: float = 0.6  # two phrases are at least twice this apart, so from half the gap up they are never paired
    least_weight: float = 0.1  # of a word in its phrase
    gap: float = 1.12
    inside: float = 1.1  # words of paired phrases are linked if they are nearer than this
    plain_gap: float = 1.0
    max_iterations: int = 30_000  # ample for sentences; it keeps whole documents to about a second


class Thresholds(NamedTuple):
    """Where sameness, weight and distance begin to count."""

    same: float = 0.9  # no difference
    sure: float = 0.8  # equivalent, wherever the two words stand
    alike: float = 0.65  # a rewording, unless the texts turn out to differ
    close: float = 0.55  # these two each count as a sign that one word replaced another
    near: float = 0.3
    stranger: float = 0.35  # up to this, an unrelated replacement is a wholly different word

    # A word keeps its link if that is at most the slack below `sure`, and the margin below its best.
    settled_slack: float = 0.1
    settled_margin: float = 0.02
    sameness_over_distance: float = 20.0  # in linking the words that moved
    farthest_swap: int = 40  # in words
    least_swap: float = 0.3  # the weight of an exchange of two weightless words

    weighty: float = 0.45  # an addition of this weight is a sure difference
    far_twin: float = 0.75  # equal words this far apart in the role-aware match have changed places
    contradicting_loss: float = 0.5  # a replacement that loses more rules out `partial`


class AlignmentSettings(NamedTuple):
    sameness: Sameness = Sameness()
    blend: Blend = Blend()
    thresholds: Thresholds = Thresholds()
