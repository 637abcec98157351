"""How often each judge sees each source, and how its verdict is set afterwards. All chosen on development sets."""

from typing import NamedTuple

from .network import Tuning
from .training import Schedule


class Plan(NamedTuple):
    passes: dict[str, float]
    schedule: Schedule
    tuning: Tuning


_ENGLISH = {
    "snli": 1.2,
    "mnli": 6,
    "wanli": 4,
    "snli_counterfactual": 2,
    "breaking_nli": 0.7,
    "paws": 26,
    "sts": 10,
    "cxc": 0.7,
    "tatoeba": 0.7,
    "mqr": 2.5,
    "wikisplit": 2,
    "sgd": 1,
    "e2e": 1,
    "neighbours": 0.8,
    "asked neighbours": 1,
    "edits": 0.8,
    "reworded edits": 0.6,
    "known edits": 0.8,
    "exchanges": 0.5,
    "questions": 1,
    "padded": 1.5,
    "made": 1.2,
    "written business": 3,
    "written encyclopedia": 2.5,
    "written forum": 1.5,
    "written grammar": 2.5,
    "written news": 3,
    "written questions": 1,
    "written duplicates": 4,
    "written translations": 6,
}
# Hebrew has little that people labelled, so some English stays in the mix, lest the network forget it.
_KEPT_ENGLISH = {
    "snli": 0.1,
    "mnli": 0.5,
    "wanli": 0.3,
    "snli_counterfactual": 0.3,
    "paws": 0.5,
    "sts": 6,
    "cxc": 0.5,
    "neighbours": 0.1,
    "edits": 0.1,
    "reworded edits": 0.1,
    "known edits": 0.1,
    "made": 0.1,
    "written business": 0.2,
    "written encyclopedia": 0.4,
    "written news": 0.5,
    "written translations": 1,
    "written questions": 0.1,
}
_HEBREW = {
    "he made": 1,
    "he tatoeba": 1,
    "he headlines": 1,
    "he kickers": 1.5,
    "he written business": 2,
    "he written news": 1,
    "he written headlines": 0.3,
    "he written translations": 8,
    "he neighbours": 0.7,
    "he asked neighbours": 1,
    "he padded": 1,
}
_ACROSS = {
    "across short": 1,
    "across long": 5,
    "across negations": 0.7,
    "across known edits": 1,
    "across names": 4,
    "across edits": 1,
    "across written": 2,
    "across neighbours": 0.7,
    "across asked neighbours": 1,
}

# The first judge starts from nothing, and the others start from it.
PLANS = {
    "en": Plan(_ENGLISH, Schedule(0.004, 0.5), Tuning(paraphrase=(1.2, 2.2, -2.8), answers=(0, -0.35, -0.15))),
    "he": Plan(_KEPT_ENGLISH | _HEBREW, Schedule(0.001, 0.5), Tuning((1, 2, -2), (0.5, 2, -1), (0, -0.9, -0.5))),
    "across": Plan(
        {name: n / 2 for name, n in _KEPT_ENGLISH.items()} | _ACROSS,
        Schedule(0.0015, 0.3),
        Tuning(answers=(0, -0.4, 0)),
    ),
}
