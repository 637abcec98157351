"""The twin of treematch/judging's features: a function for each group of _groups.pxd."""

from collections import Counter
from functools import cache
from itertools import pairwise
from math import log, log1p

from plain_analysis import both, either, only_one, text_vector
from plain_differences import CONNECTIVES, CORE_ROLES, is_mutual_argument
from plain_hashes import trigram_bucket
from plain_links import are_linked, leaf_distance, phrase_pairs, plain_tree
from plain_numbers import exceeds, unit_sum

from treematch import best_match

TINY = 1e-3  # keeps a share of nothing at 0
NEUTRAL_VERB = 0.3  # the weight of a half-said verb that each text is given
OPERATORS = {"MODAL", "QUANTIFIER", "QUESTION", "ONLY"}


def of_each_text(left, right):
    """Turn two texts' own values into the smaller and the larger."""
    return {f"{name}_{pick.__name__}": pick(left[name], right[name]) for name in left for pick in (min, max)}


def weight(words, factor=lambda word: 1):
    return sum(word.weight * factor(word) for word in words)


def with_flag(flag, words):
    return [word for word in words if word.has(flag)]


def identity(left, right):
    same_forms = [word.form for word in left] == [word.form for word in right]
    signs = (word.has_minus == right[word.at].has_minus for word in with_flag("NUMBER", left))
    return {"words_identical": same_forms and all(signs)}


def cosines(likeness):
    def sums(text):
        forms, meanings = [word.form_vector for word in text], [likeness.meanings[word] for word in text]
        return {
            "words_cosine": text_vector(text),
            "words_unit_cosine": unit_sum([form.rarity for form in forms], [form.direction for form in forms]),
            "words_meaning_cosine": unit_sum([word.weight for word in text], meanings),
            "words_rest_cosine": unit_sum([word.weight * (likeness.best[word] < 1) for word in text], meanings),
        }

    left, right = sums(likeness.left), sums(likeness.right)
    return {name: left[name] @ right[name] for name in left}


def edit_distance(one, other, substitution):
    @cache
    def edits(i, j):
        if not i or not j:
            return i + j
        changed = edits(i - 1, j - 1) + substitution * (one[i - 1] != other[j - 1])
        return min(changed, edits(i - 1, j) + 1, edits(i, j - 1) + 1)

    return edits(len(one), len(other))


def outside_common_subsequence(one, other):
    return edit_distance(one, other, substitution=2) / max(1, len(one + other))


def ngrams(items, n):
    return [items[at : at + n] for at in range(len(items) - n + 1)]


def ngram_share(own, other, n):
    ours, theirs = ngrams(own, n), ngrams(other, n)
    return sum(ngram in theirs for ngram in ours) / len(ours) if ours else not theirs


def sequences(left, right):
    def asks(text):
        return text[-1].form == "?" or text[0].word_class == "QUESTION"

    words = [[word.concept for word in text if word.tag != "PUNCT"] for text in (left, right)]
    content = [[word.concept for word in with_flag("CONTENT", text)] for text in (left, right)]

    def shares(own, other):
        names = "words_unigrams", "words_bigrams", "words_trigrams", "words_fourgrams"
        found = {name: ngram_share(words[own], words[other], n) for n, name in enumerate(names, 1)}
        return found | {"words_content_bigrams": ngram_share(content[own], content[other], 2)}

    return {
        "words_edits": log1p(edit_distance(*words, substitution=1)),
        "words_subsequence": outside_common_subsequence(*words),
        "words_content_subsequence": outside_common_subsequence(*content),
        "words_question_mark": asks(left) != asks(right),
    } | of_each_text(shares(0, 1), shares(1, 0))


def trigrams(left, right):
    def buckets(text):
        letters = "".join(word.form for word in text if word.tag != "PUNCT")
        return [trigram_bucket(trigram) for trigram in ngrams("\0\0" + letters, 3)]

    def share(own, other):
        return {"words_letters": sum(bucket in other for bucket in own) / max(1, len(own))}

    left, right = buckets(left), buckets(right)
    return of_each_text(share(left, right), share(right, left))


def unsaid_in(text, likeness):
    def said(word):
        return likeness.best[word]

    def unsaid(word):
        return 1 - said(word)

    def unsaid_by_cosine(word):
        return 1 - max(0, *(likeness[word, other].cosine for other in likeness.across[word]))

    total, unequal = weight(text) + TINY, list(filter(unsaid, text))
    common = [word for word in text if not word.has("NAME", "LEAD_IN")]
    verbs = [word for word in text if word.tag == "VERB"]
    return {
        "words_length": log(len(text)),
        "words_weight": log1p(total),
        "words_unequal_share": weight(unequal) / total,
        "words_unsaid_share": weight(text, unsaid) / total,
        "words_unsaid": weight(text, unsaid),
        "words_unsaid_by_cosine": weight(unequal, unsaid_by_cosine) / total,
        "words_unsaid_names": sum(map(unsaid, with_flag("NAME", text))),
        "words_unsaid_numbers": sum(word.flags >= {"NUMBER", "CONTENT"} for word in unequal),
        "words_said": weight(text, said) + TINY,
        "words_common_said_share": weight(common, said) / (weight(common) + TINY),
        "words_verbs_said_share": (weight(verbs, said) + NEUTRAL_VERB / 2) / (weight(verbs) + NEUTRAL_VERB),
    }


def unsaid(likeness):
    left, right, best = likeness.left, likeness.right, likeness.best
    facing = [(word, other) for word in likeness.words if best[word] < 1 for other in likeness.across[word]]
    values = [(one.value, other.value) for one, other in facing if both("NUMBER", one, other)]
    ratios = [min(a, b) / max(a, b) for a, b in values if a > 0 and b > 0]
    numbers = [word for word in likeness.words if word.flags >= {"NUMBER", "CONTENT"}]
    return {
        "words_negators": abs(len(with_flag("NEGATOR", left)) - len(with_flag("NEGATOR", right))),
        "words_numbers_equal": sum(best[word] >= 1 for word in numbers) / 2,
        "words_nearest_numbers": max(ratios, default=0) ** 8,
        "words_antonym": any(likeness[one, other].relation == "ANTONYM" and best[other] < 1 for one, other in facing),
    } | of_each_text(unsaid_in(left, likeness), unsaid_in(right, likeness))


def match_shares(family, pairs, texts, gap):
    words = sum(map(len, texts))
    unpaired = words - sum(pair.width for pair in pairs)
    return {
        f"{family}_score": (sum(pair.distance * pair.width for pair in pairs) + gap * unpaired) / words,
        f"{family}_unpaired": unpaired / words,
        f"{family}_in_phrases": sum(pair.width for pair in pairs if pair.width > 2) / words,
    }


def plain_match(texts, blend):
    trees = [plain_tree(text) for text in texts]
    match = best_match(*trees, gap=blend.plain_gap, max_iterations=blend.max_iterations)
    pairs = phrase_pairs(texts, trees, [(pair.left, pair.right) for pair in match.pairs])
    worst = max((pair.distance for pair in pairs), default=0)
    return match_shares("plain", pairs, texts, blend.plain_gap) | {"plain_worst": worst}


def role_match(alignment):
    found = alignment.differences
    fewer, more = sorted(sum(word in text for word in found.unanswered_negators) for text in alignment.texts)
    return match_shares("match", alignment.pairs, alignment.texts, alignment.settings.blend.gap) | {
        "match_negations": more - fewer,
        "match_negations_cancelled": len(found.cancelled_negators),
        "match_negations_moved": fewer,
        "match_sure_changes": sum(change.likely for change in found.changes),
    }


def equal_words(pairs, leaves, thresholds):
    distances = [leaf_distance(leaves, *words) for words in pairs]
    return {
        "match_twin_distance": sum(distances) / (len(distances) + TINY),
        "match_worst_twin": max(distances, default=0),
        "match_far_twins": sum(exceeds(distance, thresholds.far_twin) for distance in distances),
        "match_inflections": sum(one.form != other.form for one, other in pairs),
        "match_tags_changed": sum(one.tag != other.tag for one, other in pairs),
    }


def replacement_kind(relation, sameness, thresholds):
    if relation == "RESPELLED" or (relation in ("UNRELATED", "ANTONYM", "RIVAL") and sameness >= thresholds.sure):
        return "respelled"
    if relation == "UNRELATED":
        return "near_strangers" if sameness > thresholds.stranger else "strangers"
    return {"SYNONYM": "synonyms", "ANTONYM": "antonyms", "RIVAL": "rivals"}.get(relation, relation.lower())


def part_of_speech(one, other):
    if both("NOMINAL", one, other):
        return "name" if both("NAME", one, other) else "noun"
    return "verb" if "VERB" in (one.tag, other.tag) else "modifier"


def replaced_words(sameness, likeness, thresholds):
    """`sameness` has an entry for each pair of words."""
    lowest = [*sorted(sameness.values()), 1, 1]
    losses = [(1 - sameness[words]) * weight(words) / 2 for words in sameness]
    numbers = [words for words in sameness if both("NUMBER", *words)]
    lost = {words: 1 - sameness[words] for words in sameness if words not in numbers}
    kinds = Counter(replacement_kind(likeness[words].relation, sameness[words], thresholds) for words in lost)
    names = "synonyms", "derived", "broader", "antonyms", "rivals", "respelled", "near_strangers", "strangers"
    return {
        "match_least_sameness": lowest[0],
        "match_second_sameness": lowest[1],
        "match_least_cosine": likeness[min(sameness, key=sameness.get)].cosine if lowest[0] < 1 else 1,
        "match_worst_loss": max(losses, default=0),
        "match_loss": sum(losses),
        **{f"match_{name}": kinds[name] for name in names},
        **{
            f"match_{part}_loss": sum(lost[words] for words in lost if part_of_speech(*words) == part)
            for part in ("noun", "verb", "modifier", "name")
        },
        "match_numbers_changed": sum(sameness[words] < thresholds.alike for words in numbers),
        "match_root_loss": max((lost[one, other] for one, other in lost if not (one.head and other.head)), default=0),
    }


def replaced_function_words(pairs, likeness):
    classes = [{one.word_class, other.word_class} for one, other in pairs]
    return {
        "match_pronouns_changed": classes.count({"PRONOUN"}),
        "match_operators_changed": sum(found <= OPERATORS for found in classes),
        "match_prepositions_changed": sum({one.tag, other.tag} <= CONNECTIVES for one, other in pairs),
        "match_prepositions_opposed": sum(likeness[words].relation == "ANTONYM" for words in pairs),
    }


def aligned_words(found, leaves):
    likeness, thresholds = found.likeness, found.thresholds
    sameness = {(one, other): value for one, other, value in found.aligned()}
    content = [words for words in sameness if either("CONTENT", *words)]
    equal = [words for words in content if likeness[words].relation == "EQUAL"]
    function = [words for words in sameness if words not in content and sameness[words] < thresholds.sure]
    return (
        equal_words(equal, leaves, thresholds)
        | replaced_words({words: sameness[words] for words in content if words not in equal}, likeness, thresholds)
        | replaced_function_words(function, likeness)
    )


def is_frame(word):
    return word.has("LEAD_IN") or word.word_class == "REPORTING"


def excuse(word, found):
    """Why a missing content word says little, if it does."""
    if is_frame(word):
        return "frame"
    if found.likeness.best[word] >= found.thresholds.sure:
        return "repeats"
    name = word.after
    before_shared_name = name and name.has("NAME") and found.is_covered(name) and name.cluster is word.cluster
    return "beside_name" if before_shared_name and word.has("NOMINAL") and not word.has("NUMBER") else None


def missing_kind(word):
    for flag, kind in ("NUMBER", "numbers"), ("NAME", "names"), ("NOMINAL", "nouns"):
        if word.has(flag):
            return kind
    return "verbs" if word.tag == "VERB" else "modifiers"


def missing_in(text, found):
    def uncovered(word):
        return 1 - found.coverage[word]

    total, content = weight(text) + TINY, with_flag("CONTENT", text)
    function = [word for word in text if found.is_missing(word) and word not in content]
    excuses = {word: excuse(word, found) for word in content if found.is_missing(word)}
    missing = [word for word in excuses if not excuses[word]]
    kept = [word.at for word in content if not found.is_missing(word)]
    gaps = [weight(word for word in missing if a < word.at < b) for a, b in pairwise([-1, *kept, len(text)])]
    attached = [word for word in text if word not in found.detached]
    core = [word for word in attached if not word.head or word.slot.role in CORE_ROLES]
    return {
        "match_uncovered_share": weight(text, uncovered) / total,
        "match_missing": weight(missing),
        "match_missing_share": weight(missing) / total,
        "match_missing_count": len(missing),
        "match_heaviest_missing": max((word.weight for word in missing), default=0),
        "match_longest_missing": max(gaps),
        "match_missing_before": gaps[0],
        "match_missing_after": gaps[-1],
        **{
            f"match_missing_{kind}": weight(word for word in missing if missing_kind(word) == kind)
            for kind in ("nouns", "verbs", "modifiers", "names", "numbers")
        },
        **{
            f"match_missing_{reason}": weight(word for word in excuses if excuses[word] == reason)
            for reason in ("frame", "repeats", "beside_name")
        },
        "match_missing_operators": sum(word.word_class in OPERATORS for word in function),
        "match_missing_function": sum(word.word_class not in OPERATORS and word.tag != "PUNCT" for word in function),
        "roles_stayed_share": weight(word for word in text if "STAYED" in found.swaps.shifts[word]) / total,
        "roles_missing_core": weight(word for word in missing if word in core),
        "roles_detached": weight((word for word in text if word in found.detached), uncovered),
        "roles_uncovered_outside": weight((word for word in attached if not is_frame(word)), uncovered),
    }


def order(found):
    partners = found.partners
    shared = [word for word in with_flag("CONTENT", found.left) if word in partners and found.is_covered(word)]
    crossings = [
        (one, other)
        for one in shared
        for other in shared
        if one.cluster is not other.cluster and (one.at < other.at) != (partners[one].at < partners[other].at)
    ]

    def moved_alone(word):
        with_previous = are_linked(partners, word.before, partners[word].before) and word.before.tag != "DET"
        return not with_previous and not are_linked(partners, word.after, partners[word].after)

    return {
        "match_crossings": len(crossings) / max(1, len(shared) * (len(shared) - 1)),
        "match_breaks": sum(partners[one].at > partners[other].at for one, other in pairwise(shared)),
        "match_lone_moves": sum(map(moved_alone, {one for one, _ in crossings})),
        "match_name_crossings": any(both("NAME", *words) for words in crossings),
        "match_neighbours_exchanged": sum(a.after is b and partners[a].before is partners[b] for a, b in crossings),
    }


def roles(found):
    shifted = [word for word, shifts in found.swaps.shifts.items() if shifts]

    def having(shift):
        return {word for word in shifted if shift in found.swaps.shifts[word]}

    core = {word for word in shifted if {word.slot.role, found.partners[word].slot.role} <= CORE_ROLES}
    names = {word for word in shifted if word.has("NAME", "NUMBER")}
    modifiers = {word for word in shifted if word.tag in ("ADJ", "ADV")} - names
    mutual = set(filter(is_mutual_argument, shifted))
    counted = {
        "roles_recast": having("RECAST") - core,
        "roles_core_recast": having("RECAST") & core,
        "roles_moved": having("MOVED") - names - modifiers,
        "roles_names_moved": having("MOVED") & names,
        "roles_modifiers_moved": having("MOVED") & modifiers,
        "roles_inverted": having("INVERTED"),
        "roles_displaces": having("DISPLACES"),
        "roles_traded": having("TRADED"),
        "roles_mirrored": having("MIRRORED") & having("STAYED"),
        "roles_mirrored_and_moved": having("MIRRORED") - having("STAYED"),
        "roles_voice": {word for word in shifted if only_one("PASSIVE", word, found.partners[word])},
    }
    return {
        "roles_stayed": len(having("STAYED")) / (len(shifted) + TINY),
        **{name: len(words) / 2 for name, words in counted.items()},
        "roles_swapped": any(having("SWAPPED") - mutual - core),
        "roles_core_swapped": any((having("SWAPPED") - mutual) & core),
        "roles_mutual_swapped": any(having("SWAPPED") & mutual),
        **{f"roles_around_{kind}": heaviest for kind, heaviest in found.swaps.around.items()},
    }


def features(alignment):
    """Return every feature of a PlainAlignment, by name."""
    texts, likeness, found = alignment.texts, alignment.likeness, alignment.differences
    groups = [
        identity(*texts),
        cosines(likeness),
        sequences(*texts),
        trigrams(*texts),
        unsaid(likeness),
        plain_match(texts, alignment.settings.blend),
        role_match(alignment),
        aligned_words(found, alignment.leaves),
        of_each_text(*(missing_in(text, found) for text in texts)),
        order(found),
        roles(found),
    ]
    return {name: float(value) for group in groups for name, value in group.items()}
