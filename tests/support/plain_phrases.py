"""The phrase parser again, slowly and plainly: whole trees in place of summaries, and a sorted list for a beam."""

from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
from plain_parser import offsets, scores

from treematch.parsing.labels import TAG_IDS

PUNCT, NO_RELATION, NOWHERE = TAG_IDS["PUNCT"], 63, -1
CONTINUE, CLOSE, OPEN, WRAP = range(4)
NO_WORD = SimpleNamespace(
    form=1, ending=1, broad=255, narrow=255, shape=255, tag=17, fine_tag=255, treebank_tag=255, relation=NO_RELATION,
    head=NOWHERE, dependents=[], first=NOWHERE, last=NOWHERE, opens=NOWHERE, closes=NOWHERE,
)  # fmt: skip


class Phrase(NamedTuple):
    label: int
    children: tuple  # of phrases, and of words' positions


class State(NamedTuple):
    span: Phrase | int = 0
    unfinished: tuple = ()
    ended: bool = False
    score: float = 0
    history: tuple = ()  # the features and the action of each step


class Sentence:
    def __init__(self, words):
        """Each word has the fields of NO_WORD up to `head`, which counts from 0."""
        self.words, count = words, len(words)
        real = [at for at, word in enumerate(words) if word.tag != PUNCT]
        ancestors = {at: [] for at in real}
        for at, chain in ancestors.items():
            while (above := words[(chain or [at])[-1]].head) != NOWHERE:
                chain.append(above)
        for at, word in enumerate(words):
            subtree = [at, *(other for other in real if at in ancestors[other])]
            word.first, word.last = min(subtree), max(subtree)
            word.depth = len(ancestors[at]) if at in real else count + 1
            word.dependents = [other for other in real if words[other].head == at]
        for at, word in enumerate(words):
            following = min((other for other in real if other >= at), default=None)
            preceding = max((other for other in real if other <= at), default=None)
            word.opens = self.highest([other for other in real if words[other].first == following])
            word.closes = self.highest([other for other in real if words[other].last == preceding])

    def __getitem__(self, at):
        return self.words[at] if 0 <= at < len(self.words) else NO_WORD

    def highest(self, positions):
        return min(positions, key=lambda at: self[at].depth, default=NOWHERE)

    def symbol(self, node):
        return 0 if node is None else 1 + node.label if isinstance(node, Phrase) else 32 + self[node].tag

    def head(self, node):
        return self.highest(leaves(node))

    def loose(self, node):
        if not isinstance(node, Phrase):
            return int(node is not None)
        *earlier, last = node.children
        if not earlier:
            return self.loose(last)
        before = Phrase(node.label, tuple(earlier))
        old, new = self[self.head(before)], self[self.head(last)]
        if old.head in leaves(last):
            return self.loose(last)
        return min(self.loose(before) + (new.head not in leaves(before) and new.tag != PUNCT), 3)

    def summary(self, node):
        under, head = leaves(node), self.head(node)
        children = node.children if isinstance(node, Phrase) else ()
        first, end = (under[0], under[-1] + 1) if under else (NOWHERE, NOWHERE)
        dependents = self[head].dependents
        return SimpleNamespace(
            under=under, first=first, end=end, head=head, symbol=self.symbol(node), children=min(len(children), 3),
            first_child=self.symbol(children[0] if children else None),
            last_child=self.symbol(children[-1] if children else None),
            before_last=self.symbol(children[-2] if len(children) > 1 else None),
            last_relation=self[self.head(children[-1] if children else None)].relation,
            left=self[max((at for at in dependents if at < first), default=NOWHERE)].relation,
            right=self[min((at for at in dependents if at >= end), default=NOWHERE)].relation,
            loose=self.loose(node), wrappings=wrappings(node),
        )  # fmt: skip


def leaves(node):
    if isinstance(node, Phrase):
        return [at for child in node.children for at in leaves(child)]
    return [] if node is None else [node]


def wrappings(node):
    return 1 + wrappings(node.children[0]) if isinstance(node, Phrase) and len(node.children) == 1 else 0


def with_child(phrase, child):
    return Phrase(phrase.label, (*phrase.children, child))


def bucket(distance):
    return sum(distance >= step for step in (1, 2, 3, 4, 5, 7, 11, 21))


def features(words, state):
    """Return the group that reads the structure, and the group that reads words."""
    outer, inner = (None, None, *state.unfinished)[-2:]
    span, parent, grand, whole = map(words.summary, (state.span, inner, outer, inner and with_child(inner, state.span)))
    head, parent_head, parent_first = words[span.head], words[parent.head], words[parent.first]
    before, first, last = words[span.first - 1], words[span.first], words[span.end - 1]
    after, second, third = (words[span.end + at] for at in range(3))
    coming, governor = words[after.opens], words[head.head]

    def place(at):
        if at >= span.end:
            return 1 + (at == after.opens)
        zones = [3 + 2 * k + (at == one.head) for k, one in enumerate((span, parent, grand)) if at in one.under]
        return zones[0] if zones else 9 * (at != NOWHERE)

    def arc_of(word):
        return 16 * word.relation + place(word.head)

    def relations(word):
        return sum({1 << words[at].relation for at in word.dependents})

    own, above, top = span.symbol, parent.symbol, grand.symbol
    both, missing = 64 * above + own, 64 * span.left + span.right
    rule, arc, parent_arc, next_arc = 64 * both + parent.last_child, *map(arc_of, (head, parent_head, coming))
    structure = [
        (both,), (rule, parent.before_last), (rule, parent.first_child, parent.children),
        (both, top, grand.last_child), (both, span.first_child, span.last_child, span.children),
        (own, span.before_last, span.last_child, span.wrappings), (own, head.fine_tag, arc), (both, arc),
        (rule, arc, parent.last_relation), (own, missing), (own, arc, span.left), (own, arc, span.right),
        (both, head.tag, missing, span.loose), (own, next_arc), (both, next_arc), (both, arc, next_arc),
        (both, top, next_arc), (rule, next_arc, coming.tag), (own, head.fine_tag, next_arc, coming.fine_tag),
        (own, next_arc, after.fine_tag, after.relation), (both, parent_arc, arc), (both, parent_arc, next_arc),
        (above, whole.left, whole.right, whole.loose), (both, whole.right, after.fine_tag),
        (above, top, arc_of(words[whole.head]), whole.right), (both, after.fine_tag), (rule, after.fine_tag),
        (own, head.fine_tag, after.fine_tag, second.fine_tag), (own, after.tag, second.tag, third.tag),
        (both, head.fine_tag, parent_head.fine_tag), (own, before.fine_tag, first.fine_tag, after.fine_tag),
        (above, words[whole.first].fine_tag, last.fine_tag, after.fine_tag),
        (own, bucket(len(span.under)), after.fine_tag), (own, head.tag, relations(head)),
        (own, arc, governor.fine_tag, governor.relation), (own, arc, relations(governor)),
        (own, next_arc, relations(coming)), (both, arc_of(words[last.closes]), next_arc),
        (both, next_arc, bucket(coming.last - coming.first), words[coming.last + 1].fine_tag),
    ]  # fmt: skip
    head_tag, next_tag, second_tag = head.treebank_tag, after.treebank_tag, second.treebank_tag
    lexical = [
        (own, head.form), (both, head.form), (own, head.narrow), (own, head.form, next_tag),
        (own, head.form, after.form), (own, head.narrow, after.form), (own, head.ending, head_tag), (own, first.form),
        (both, last.form), (own, before.form, head_tag), (own, after.form), (both, after.form),
        (both, top, after.form), (own, after.form, place(coming.head)), (own, after.narrow, head_tag),
        (own, after.form, second_tag), (own, next_tag, second.form), (own, after.form, coming.broad),
        (both, parent_first.form), (both, parent_head.form, head_tag), (above, parent_head.form, after.form),
        (above, parent_head.narrow, after.form), (above, words[grand.head].form, after.form),
        (both, parent_first.form, next_tag), (both, head_tag), (both, parent.last_child, last.treebank_tag, next_tag),
        (own, head_tag, head.fine_tag, head.relation), (own, before.treebank_tag, first.treebank_tag, next_tag),
        (own, last.treebank_tag, next_tag, second_tag), (own, next_tag, second_tag, third.treebank_tag),
        (both, top, parent_first.treebank_tag, next_tag), (both, head_tag, coming.treebank_tag, next_tag),
        (own, last.shape, after.shape, second.shape, after.tag), (own, head.broad, after.broad),
    ]  # fmt: skip
    return [structure, lexical]


def successors(state, count, labels):
    """Yield each action that is allowed, and the state that it leads to."""
    span, unfinished, following = state.span, state.unfinished, leaves(state.span)[-1] + 1
    if state.ended:
        yield CLOSE, state
        return
    if unfinished:
        grown = with_child(unfinished[-1], span)
        if following < count:
            yield CONTINUE, State(following, (*unfinished[:-1], grown))
        yield CLOSE, State(grown, unfinished[:-1])
    elif following == count and isinstance(span, Phrase):
        yield CONTINUE, State(span, ended=True)
    for label in range(labels):
        if following < count:
            yield OPEN + 2 * label, State(following, (*unfinished, Phrase(label, (span,))))
        if wrappings(span) < 3:
            yield WRAP + 2 * label, State(Phrase(label, (span,)), unfinished)


def expanded(table, words, state, labels, reads_words, wanted=None, margin=0):
    groups = features(words, state)[: 1 + reads_words]
    totals = sum(scores(table, group, number) for number, group in enumerate(groups))
    if wanted is not None:
        totals[np.arange(len(totals)) != wanted] += margin  # in 32 bits, so that near ties fall as in the kernel
    return [
        found._replace(score=state.score + float(totals[action]), history=(*state.history, (groups, action)))
        for action, found in successors(state, len(words.words), labels)
    ]


def parse(table, words, labels, size, lead, reads_words):
    beam = [State()]
    while not all(state.ended for state in beam):
        found = [after for state in beam for after in expanded(table, words, state, labels, reads_words)]
        found.sort(key=lambda state: -state.score)
        beam = [state for state in found[:size] if state.score >= found[0].score - lead]
    return beam[0].span


def learn(weights, squares, words, actions, labels, size, margin):
    """Learn from one sentence, and return the weights as they were after each step."""
    history, beam, gold, step = [], [State()], State(), 0

    def correct(rival):
        parted = next((at for at, (_, action) in enumerate(rival.history) if action != gold.history[at][1]), step)
        for at in reversed(range(parted, step)):
            for (groups, action), sign in (gold.history[at], 1), (rival.history[at], -1):
                for number, group in enumerate(groups):
                    for cell in offsets(len(weights), group, number) + action:
                        squares[cell] += 1
                        weights[cell] += sign / np.sqrt(squares[cell])

    while step < len(actions) or not all(state.ended for state in beam):
        wanted, found = actions[step] if step < len(actions) else CLOSE, []
        step += 1
        for state in beam:
            is_gold = state.history == gold.history
            for after in expanded(weights, words, state, labels, True, wanted if is_gold else None, margin):
                found.append(after)
                if is_gold and after.history[-1][1] == wanted:
                    next_gold = after
        gold, beam = next_gold, sorted(found, key=lambda state: -state.score)[:size]
        if gold not in beam:
            correct(beam[0])
            beam = [gold]
        history.append(weights.copy())
    correct(beam[0])
    return history


def nested(parents, labels, count):
    """Return the Phrase of flat arrays, in which the first `count` nodes are words."""
    nodes = list(range(count))
    for node in range(count, len(parents)):
        children = [nodes[child] for child in range(node) if parents[child] == node]
        nodes.append(Phrase(labels[node], tuple(sorted(children, key=leaves))))
    return nodes[-1]


def binarized(node):
    """Return nested pairs of positions: neighbours are joined round by round."""
    if not isinstance(node, Phrase):
        return node
    parts = [binarized(child) for child in node.children]
    while len(parts) > 1:
        parts = [tuple(parts[at : at + 2]) if at + 1 < len(parts) else parts[at] for at in range(0, len(parts), 2)]
    return parts[0]
