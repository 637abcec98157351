"""The Hebrew sentences that the rules start from."""

import random
import re
from pathlib import Path

from ...common.rewriting.sentence_builder import SentenceBuilder, plausible
from ...common.rewriting.words import SUBJECT, Word
from ...common.sources import sample
from .. import sources

CORPORA = {"wikipedia_svlm": 30_000, "knesset": 16_000}
# Talk about the debate or the article itself, which is rambling and parses badly.
_SHOP_TALK = re.compile(r"\b(ו?ש?(אני|אתה|אדוני|אנחנו|זה|אז|פה)|לדעתי|[בהל]?(ערך|ערכים|דף))\b|ויקי|תבני|קטגורי|קישור")
NEWS_REPEATS = 6  # the open corpora have no news or captions
_BUILDER = SentenceBuilder("he", small_letters="a-zא-ת")


def sentences(data: Path, chooser: random.Random) -> list[Word]:
    found = [sentence for path in sources.treebanks(data) for sentence in _BUILDER.from_treebank(path)]
    for name, count in CORPORA.items():
        lines = sources.corpus(data, name)
        texts = [text for line in lines for text in re.split(r"(?<=[.?]) ", line) if 3 <= text.count(" ") <= 16]
        texts = [text for text in texts if not _SHOP_TALK.search(text)]
        found += _BUILDER.from_texts(sample(chooser, texts, count))
    found = [sentence for sentence in found if sentence.left[0].child(*SUBJECT) and sentence.left[0].tag == "VERB"]
    names = ["תום", "דני", "יוסי", "משה", "דוד", "אורי", "יעקב", "רון"]
    tatoeba = [re.sub(r"\b(תום|טום)\b", chooser.choice(names), text) for text, _ in sources.tatoeba_translations(data)]
    news = (Path(__file__).parent / "sentences.txt").read_text(encoding="utf-8").splitlines()[1:]
    return plausible(found + _BUILDER.from_texts(tatoeba)) + _BUILDER.from_texts(news) * NEWS_REPEATS
