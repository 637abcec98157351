// What the easy-first parser looks at in two neighbouring phrases, and which of that a move has changed.
//
// Each value says whether it has changed since the pair was last scored. That is known when the code is compiled, so
// a feature none of whose values has changed costs nothing.
#pragma once
#include "hashed_features.h"

constexpr int PAIR_TEMPLATES = 50, SURROUNDING_TEMPLATES = 30;

// What has become of the phrase in some place around a pair.
enum Change { SAME, GREW_LEFT, GREW_RIGHT, REPLACED };

struct Value {
    uint64_t number = 0;
    bool has_changed = false;
};

ALWAYS_INLINE Value operator==(Value one, Value other) {
    return {one.number == other.number, one.has_changed || other.has_changed};
}

ALWAYS_INLINE int distance_bucket(int distance) {
    return distance < 5 ? distance : 5 + (distance > 6) + (distance > 10) + (distance > 20);
}

// The fields of a Phrase from _phrase.pxd, as `adopt` there changes them.
struct PhraseView {
    Value form, ending, tag, fine_tag, broad, narrow, topic, shape, position;
    Value left_tags, leftmost, left_form, marker, auxiliary, first_tag, first_form;
    Value right_tags, rightmost, right_form, last_tag, last_form;
    Value state, size;

    template <class Phrase, class Word>
    ALWAYS_INLINE PhraseView(const Phrase* phrase, const Word* words, Change change) {
        const bool head = change == REPLACED, left = head || change == GREW_LEFT, right = head || change == GREW_RIGHT;
        form = {phrase->form, head}, ending = {phrase->ending, head};
        tag = {phrase->tag, head}, fine_tag = {phrase->fine_tag, head};
        broad = {phrase->broad, head}, narrow = {phrase->narrow, head}, topic = {phrase->topic, head};
        shape = {phrase->shape, head}, position = {(uint64_t)phrase->position, head};

        left_tags = {phrase->left_tags, left}, leftmost = {phrase->leftmost, left};
        left_form = {phrase->left_form, left}, marker = {phrase->marker, left}, auxiliary = {phrase->auxiliary, left};
        first_tag = {words[phrase->first].tag, left}, first_form = {words[phrase->first].form, left};

        right_tags = {phrase->right_tags, right}, rightmost = {phrase->rightmost, right};
        right_form = {phrase->right_form, right};
        last_tag = {words[phrase->last].tag, right}, last_form = {words[phrase->last].form, right};

        state = {phrase->state, left || right};
        size = {(uint64_t)distance_bucket(phrase->last - phrase->first), left || right};
    }
};

template <class Sink>
ALWAYS_INLINE void add_pair(Sink& features, const PhraseView& a, const PhraseView& b) {
    const Value distance = {(uint64_t)distance_bucket((int)(b.position.number - a.position.number)),
                            a.position.has_changed || b.position.has_changed};
    features.add(a.form, a.tag);
    features.add(b.form, b.tag);
    features.add(a.fine_tag, a.leftmost, a.rightmost);
    features.add(b.fine_tag, b.leftmost, b.rightmost);
    features.add(a.tag, a.left_tags);
    features.add(b.tag, b.right_tags);
    features.add(a.fine_tag, b.fine_tag);
    features.add(a.state, b.state);
    features.add(a.state, b.state, distance);
    features.add(a.fine_tag, b.fine_tag, distance);
    features.add(a.form, b.form);
    features.add(a.form, b.state);
    features.add(a.state, b.form);
    features.add(a.form, b.fine_tag, b.leftmost);
    features.add(a.fine_tag, a.rightmost, b.form);
    features.add(a.narrow, b.state);
    features.add(a.state, b.narrow);
    features.add(a.topic, a.tag, b.fine_tag);
    features.add(a.fine_tag, b.topic, b.tag);
    features.add(a.broad, b.broad);
    features.add(a.narrow, b.narrow);
    features.add(a.topic == b.topic, a.broad == b.broad, a.fine_tag == b.fine_tag, b.state);
    features.add(a.tag, b.tag, a.ending, b.ending);
    features.add(a.state, b.state, a.shape, b.shape);
    features.add(a.tag, b.tag, a.leftmost, b.leftmost);
    features.add(a.tag, b.tag, a.rightmost, b.rightmost);
    features.add(a.fine_tag, b.fine_tag, a.rightmost, b.leftmost);
    features.add(a.tag, b.tag, a.leftmost, b.rightmost);
    features.add(a.tag, b.fine_tag, b.left_tags);
    features.add(a.state, b.state, a.right_tags);
    features.add(a.tag, b.tag, a.left_tags, b.left_tags);
    features.add(a.form, b.marker);
    features.add(a.narrow, b.marker);
    features.add(a.topic, b.marker);
    features.add(a.fine_tag, b.marker, b.tag);
    features.add(a.tag, b.marker, b.form);
    features.add(a.tag, b.marker, b.narrow);
    features.add(a.tag, b.marker, distance);
    features.add(a.marker, b.marker, a.tag, b.tag);
    features.add(a.marker, a.tag, b.state);
    features.add(a.state, b.left_form, b.tag);
    features.add(a.left_form, a.tag, b.state);
    features.add(a.tag, b.tag, a.left_form, b.left_form);
    features.add(a.state, b.auxiliary, b.fine_tag);
    features.add(a.form, b.right_form, b.tag);
    features.add(a.state, b.state, a.last_tag, b.first_tag);
    features.add(a.tag, b.tag, b.first_form);
    features.add(a.tag, b.tag, a.last_form);
    features.add(a.state, b.tag, a.size);
    features.add(a.tag, b.state, b.size);
}

template <class Sink>
ALWAYS_INLINE void add_surroundings(Sink& features, const PhraseView& far_left, const PhraseView& left,
                                    const PhraseView& a, const PhraseView& b, const PhraseView& right,
                                    const PhraseView& far_right) {
    features.add(left.state, a.state, b.state);
    features.add(a.state, b.state, right.state);
    features.add(left.fine_tag, a.fine_tag, b.fine_tag);
    features.add(a.fine_tag, b.fine_tag, right.fine_tag);
    features.add(left.tag, a.tag, b.tag, right.tag);
    features.add(left.state, a.state, b.state, right.state);
    features.add(far_left.state, left.state, a.tag, b.tag);
    features.add(a.tag, b.tag, right.state, far_right.state);
    features.add(left.form, a.tag, b.tag);
    features.add(a.tag, b.tag, right.form);
    features.add(left.tag, a.form, b.tag);
    features.add(a.tag, b.form, right.tag);
    features.add(a.form, b.tag, right.tag);
    features.add(left.tag, a.tag, b.form);
    features.add(left.fine_tag, left.rightmost, a.fine_tag, a.leftmost);
    features.add(b.fine_tag, b.rightmost, right.fine_tag, right.leftmost);
    features.add(b.fine_tag, right.state, far_right.fine_tag);
    features.add(far_left.fine_tag, left.state, a.fine_tag);
    features.add(b.form, right.form);
    features.add(left.form, a.form);
    features.add(b.narrow, right.state);
    features.add(b.state, right.narrow);
    features.add(left.narrow, a.state);
    features.add(b.form, right.marker);
    features.add(b.state, right.marker, right.tag);
    features.add(left.form, b.marker);
    features.add(left.fine_tag, a.state, b.marker);
    features.add(a.tag, b.tag, right.tag, right.left_tags);
    features.add(b.tag, right.tag, b.shape, right.shape, a.tag);
    features.add(b.state, far_right.form, right.tag);
}

// Takes every feature, for a learner.
struct EveryFeature {
    Features* features;

    ALWAYS_INLINE void add(Value a, Value b = {}, Value c = {}, Value d = {}, Value e = {}) {
        features->add(a.number, b.number, c.number, d.number, e.number);
    }
};

// `pair` points at the first of the two, in a list of phrases that goes on for two more on each side.
template <class Phrase, class Word>
void describe_pair(Features* features, WeightTable table, Phrase* const* pair, const Word* words) {
    EveryFeature sink = {features};
    features->start_narrow(table, 0);
    add_pair(sink, {pair[0], words, REPLACED}, {pair[1], words, REPLACED});
}

template <class Phrase, class Word>
void describe_surroundings(Features* features, WeightTable table, Phrase* const* pair, const Word* words) {
    EveryFeature sink = {features};
    features->start_narrow(table, 1);
    add_surroundings(sink, {pair[-2], words, REPLACED}, {pair[-1], words, REPLACED}, {pair[0], words, REPLACED},
                     {pair[1], words, REPLACED}, {pair[2], words, REPLACED}, {pair[3], words, REPLACED});
}

// A feature whose two weights are still to be read, and the cell that keeps them until it changes again.
struct Lookup {
    uint32_t offset, cell;
};

// Each pair has a cell per template. It is known by the word that it starts after, which no other move changes.
constexpr int CELLS_PER_PAIR = PAIR_TEMPLATES + SURROUNDING_TEMPLATES;

// Takes the features that have changed.
struct ChangedFeatures {
    WeightTable table;
    Lookup* next;
    uint32_t cell;
    uint64_t number;

    ALWAYS_INLINE void add(Value a, Value b = {}, Value c = {}, Value d = {}, Value e = {}) {
        if (a.has_changed || b.has_changed || c.has_changed || d.has_changed || e.has_changed)
            *next++ = {fetched_offset(table, number, a.number, b.number, c.number, d.number, e.number), cell};
        number++, cell++;
    }
};

// Lists the features of a pair that these changes touch, from `lookups` on, and returns the end of the list.
template <Change FAR_LEFT, Change LEFT, Change A, Change B, Change RIGHT, Change FAR_RIGHT, class Phrase, class Word>
Lookup* list_changed(Lookup* __restrict lookups, WeightTable table, Phrase* const* pair, const Word* words) {
    ChangedFeatures sink = {table, lookups, (uint32_t)pair[0]->last * CELLS_PER_PAIR, 0};
    add_pair(sink, {pair[0], words, A}, {pair[1], words, B});
    sink.number = Features::CAPACITY;
    add_surroundings(sink, {pair[-2], words, FAR_LEFT}, {pair[-1], words, LEFT}, {pair[0], words, A},
                     {pair[1], words, B}, {pair[2], words, RIGHT}, {pair[3], words, FAR_RIGHT});
    return sink.next;
}

template <class Phrase, class Word>
Lookup* list_all(Lookup* lookups, WeightTable table, Phrase* const* pair, const Word* words) {
    return list_changed<REPLACED, REPLACED, REPLACED, REPLACED, REPLACED, REPLACED>(lookups, table, pair, words);
}

// Lists what a move has changed. `joined` points at the phrase that it made, which has `before` others on its left
// and `after` on its right. Beyond that phrase, every pair sees other phrases than it did.
template <class Phrase, class Word>
Lookup* list_after_move(Lookup* lookups, WeightTable table, Phrase* const* joined, const Word* words, int before,
                        int after, bool grew_left) {
    constexpr Change S = SAME, R = REPLACED;
    if (grew_left) {
        if (before > 0) lookups = list_all(lookups, table, joined - 1, words);
        if (before > 1) lookups = list_changed<S, S, S, S, R, R>(lookups, table, joined - 2, words);
        if (before > 2) lookups = list_changed<S, S, S, S, S, R>(lookups, table, joined - 3, words);
        if (after > 0) lookups = list_changed<R, R, GREW_LEFT, S, S, S>(lookups, table, joined, words);
        if (after > 1) lookups = list_changed<R, GREW_LEFT, S, S, S, S>(lookups, table, joined + 1, words);
        if (after > 2) lookups = list_changed<GREW_LEFT, S, S, S, S, S>(lookups, table, joined + 2, words);
    } else {
        if (after > 0) lookups = list_all(lookups, table, joined, words);
        if (after > 1) lookups = list_changed<R, R, S, S, S, S>(lookups, table, joined + 1, words);
        if (after > 2) lookups = list_changed<R, S, S, S, S, S>(lookups, table, joined + 2, words);
        if (before > 0) lookups = list_changed<S, S, S, GREW_RIGHT, R, R>(lookups, table, joined - 1, words);
        if (before > 1) lookups = list_changed<S, S, S, S, GREW_RIGHT, R>(lookups, table, joined - 2, words);
        if (before > 2) lookups = list_changed<S, S, S, S, S, GREW_RIGHT>(lookups, table, joined - 3, words);
    }
    return lookups;
}
