"""Times calls in whichever build of treematch its Python imports. It uses only what the first release had."""

import pickle
import subprocess
import sys
import time
import warnings
from collections import deque
from pathlib import Path
from statistics import median


def calls(treematch):
    """By name, what prepares a call from its data, and the call."""

    def encoded(pairs):
        return [tuple(treematch.encode(treematch.parse(text)) for text in pair) for pair in pairs]

    def verdicts(comparisons):
        return [(found.label, found.differences) for found in comparisons]

    return {
        "score_pairs": (list, treematch.score_pairs),
        "compare": (list, lambda pairs: verdicts(treematch.compare(*pair) for pair in pairs)),
        "compare_pairs": (list, lambda pairs: verdicts(treematch.compare_pairs(pairs))),
        "compare_pairs, matches": (list, lambda pairs: [found.match.score for found in treematch.compare_pairs(pairs)]),
        "parse_many": (list, lambda texts: deque(treematch.parse_many(texts), 0)),
        "parse_many, words": (list, lambda texts: deque((tree.words for tree in treematch.parse_many(texts)), 0)),
        "best_matches": (encoded, treematch.best_matches),
        "mine": (list, lambda texts: treematch.mine(texts, errors="skip")),
        "cluster": (list, lambda texts: treematch.cluster(texts, errors="skip")),
    }


def serve():
    """Answer each request on standard input with its CPU seconds, and its result if that is an array."""
    import treematch

    warnings.simplefilter("ignore")
    while sys.stdin.buffer.peek():
        name, data, options = pickle.load(sys.stdin.buffer)
        prepare, call = calls(treematch)[name]
        prepared, start = prepare(data), time.process_time()
        result = call(prepared, **options)
        seconds = time.process_time() - start
        pickle.dump((seconds, result.tolist() if hasattr(result, "tolist") else None), sys.stdout.buffer)
        sys.stdout.buffer.flush()
        del prepared, result


class Build:
    """A Python that has treematch installed, and a process of it that stays."""

    def __init__(self, python):
        self.python = python
        self._process = subprocess.Popen([python, Path(__file__)], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def timed(self, name, data, **options):
        pickle.dump((name, data, options), self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def close(self):
        self._process.communicate()


def in_turns(builds, measure, rounds):
    """Return the median of each of two builds, and that of their ratio. Taking turns evens out a busy machine."""
    found = [[measure(build) for build in builds] for _ in range(rounds + 1)][1:]
    return *map(median, zip(*found, strict=True)), median(theirs / ours for ours, theirs in found)


if __name__ == "__main__":
    serve()
