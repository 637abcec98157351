"""Negations, numerals, pronouns and other short lists of words."""

from pathlib import Path

from cwembed import normal_form
from treematch.paraphrase._lexicon import WordClass


def closed_classes(lang: str) -> tuple[dict[str, WordClass], dict[str, float], list[list[str]]]:
    """Return each word's class, each numeral's value, and the groups of words that mean the same."""
    classes, values, groups = {}, {}, []
    for line in Path(__file__).with_name(f"{lang}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        name, _, listed = line.partition(": ")
        for group in listed.split("|"):
            entries = [normal_form(item).replace("_", " ").partition("=") for item in group.split()]
            classes |= {word: WordClass[name] for word, _, _ in entries}
            values |= {word: float(value) for word, _, value in entries if value}
            if not entries[0][2]:
                groups.append([word for word, _, _ in entries])
    return classes, values, groups
