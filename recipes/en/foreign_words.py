"""Lists the common words that tell English from other languages in its script, from wordfreq's frequencies."""

from pathlib import Path

from wordfreq import top_n_list, zipf_frequency

from treematch.languages import language_of

from ..common.command import output_folder, output_path

OTHERS = "ca cs da de es fi fr hu id it nb nl pl pt ro sv tr vi"
_COMMONEST = 400
_OWN_COMMONEST = 2000
# In powers of ten. English words turn up in every other language, and so stand out less.
_FOREIGN_LEAD = 1.5
_OWN_LEAD = 0.7
_COMMON_IN_ENGLISH = 4.8  # "door" and "plus" are above this, on the same scale


def rebuild(output: Path) -> None:
    codes = OTHERS.split()
    own = {
        word
        for word in top_n_list("en", _OWN_COMMONEST)
        if zipf_frequency(word, "en") - max(zipf_frequency(word, code) for code in codes) >= _OWN_LEAD
    }
    foreign = {
        word
        for code in codes
        for word in top_n_list(code, _COMMONEST)
        if len(word) > 1
        and zipf_frequency(word, "en") < _COMMON_IN_ENGLISH
        and zipf_frequency(word, code) - zipf_frequency(word, "en") >= _FOREIGN_LEAD
    }
    credit = (
        "# Written by recipes/en/foreign_words.py from wordfreq (Robyn Speer, CC BY-SA 4.0): own words, then foreign."
    )
    lines = [credit, *(" ".join(sorted(filter(str.isalpha, words))) for words in (own, foreign)), ""]
    output_path(output, language_of("en").telltales_path).write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    rebuild(output_folder(__doc__))
