// Vector code for _rounding.pyx.

// One step of Dijkstra's search for an augmenting path: offers each open column the way through `row`,
// and returns the nearest. `tolls` holds minus the column duals, and infinity for a settled column.
// `taken` is positive for columns that have a row, so that ties go to free ones and end the search.
static int relax_columns(const double* costs, double base, int row, int columns, const double* tolls,
                         const double* taken, double* lengths, double* via) {
    const double numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    Doubles least = splat(HUGE_VAL), labels = splat(HUGE_VAL), places = load(numbers);
    for (int at = 0; at < columns; at += DOUBLE_LANES, places += DOUBLE_LANES) {
        const Doubles offered = load(costs + at) + load(tolls + at) + base, known = load(lengths + at);
        const Doubles length = lesser(offered, known), label = places + load(taken + at);
        store(via + at, offered < known ? splat((double)row) : load(via + at));
        store(lengths + at, length);
        labels = length < least ? label : length == least ? lesser(label, labels) : labels;
        least = lesser(length, least);
    }
    return (int)least_lane(least == splat(least_lane(least)) ? labels : splat(HUGE_VAL)) % columns;
}
