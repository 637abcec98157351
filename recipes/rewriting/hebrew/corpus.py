"""The Hebrew sentences that the rules start from."""

import random
import re
from pathlib import Path

from ... import sources
from .. import reading
from ..words import SUBJECT, Word

TREEBANKS = ("ud_iahltknesset/train", "ud_iahltknesset/dev", "ud_iahltwiki/dev")
CORPORA = {"wikipedia_svlm": 30_000, "knesset": 16_000}
# Talk about the debate or the article itself, which is rambling and parses badly.
_SHOP_TALK = re.compile(r"\b(ו?ש?(אני|אתה|אדוני|אנחנו|זה|אז|פה)|לדעתי|[בהל]?(ערך|ערכים|דף))\b|ויקי|תבני|קטגורי|קישור")
NEWS_REPEATS = 6  # the open corpora have no news or captions


def sentences(data: Path, chooser: random.Random) -> list[Word]:
    found = [sentence for name in TREEBANKS for sentence in reading.gold(data / f"he/{name}.conllu.gz")]
    for name, count in CORPORA.items():
        lines = sources.corpus_lines(data / f"he/corpus/{name}.txt.xz")
        texts = [text for line in lines for text in re.split(r"(?<=[.?]) ", line) if 3 <= text.count(" ") <= 16]
        texts = [text for text in texts if not _SHOP_TALK.search(text)]
        found += reading.parsed(chooser.sample(texts, min(count, len(texts))), "he")
    found = [sentence for sentence in found if sentence.left[0].child(*SUBJECT) and sentence.left[0].tag == "VERB"]
    names = ["תום", "דני", "יוסי", "משה", "דוד", "אורי", "יעקב", "רון"]
    tatoeba = [re.sub(r"\b(תום|טום)\b", chooser.choice(names), text) for text, _ in sources.tatoeba_translations(data)]
    news = (Path(__file__).parent / "sentences.txt").read_text(encoding="utf-8").splitlines()[1:]
    return reading.plausible(found + reading.parsed(tatoeba, "he")) + reading.parsed(news, "he") * NEWS_REPEATS
