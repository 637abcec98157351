"""A data folder of a few model-written lines, and a tiny stand-in for the teachers."""

import gzip
import lzma
from itertools import pairwise

import treematch

# An English sentence and its rewording, and then both in Hebrew.
_TABLE = """
The police arrested three men in Haifa.|Three men were arrested by the police in Haifa.|המשטרה עצרה שלושה גברים בחיפה.|שלושה גברים נעצרו על ידי המשטרה בחיפה.
The company bought a small factory.|The firm purchased a small factory.|החברה קנתה מפעל קטן.|החברה רכשה מפעל קטן.
Tom opened the door and Mary closed the window.|Mary closed the window and Tom opened the door.|תום פתח את הדלת ומרי סגרה את החלון.|מרי סגרה את החלון ותום פתח את הדלת.
The minister said that prices will rise.|Prices will rise, the minister said.|השר אמר שהמחירים יעלו.|השר מסר כי המחירים יעלו.
The children did not eat the red apples.|The kids didn't eat the red apples.|הילדים לא אכלו את התפוחים האדומים.|הילדים לא אכלו תפוחים אדומים.
The game began after the rain stopped.|After the rain stopped, the game started.|המשחק התחיל אחרי שהגשם פסק.|אחרי שהגשם פסק, המשחק החל.
The teacher helped the new student yesterday.|Yesterday the teacher assisted the new student.|המורה עזר לתלמיד החדש אתמול.|אתמול המורה סייע לתלמיד החדש.
The government approved the new budget.|The new budget was approved by the government.|הממשלה אישרה את התקציב החדש.|התקציב החדש אושר על ידי הממשלה.
She sold her old car for 500 dollars.|She sold her old automobile for $500.|היא מכרה את המכונית הישנה ב-500 דולר.|היא מכרה את הרכב הישן תמורת 500 דולר.
The dog chased the cat in the garden.|In the garden, the dog chased the cat.|הכלב רדף אחרי החתול בגינה.|בגינה רדף הכלב אחרי החתול.
The workers finished the big bridge in 2010.|The workers completed the large bridge in 2010.|הפועלים סיימו את הגשר הגדול בשנת 2010.|הפועלים השלימו את הגשר הגדול ב-2010.
The doctor met the lawyer on Monday.|The lawyer met the doctor on Monday.|הרופא פגש את השופט ביום שני.|השופט פגש את הרופא ביום שני.
"""  # noqa: E501
ROWS = [line.split("|") for line in _TABLE.strip().splitlines()]
ENGLISH, HEBREW = [row[:2] for row in ROWS], [row[2:] for row in ROWS]
ENTAILMENT_SETS = "snli", "mnli", "wanli", "snli_counterfactual", "breaking_nli"
HEBREW_WORDNET = [
    ["# Hebrew words for WordNet 3.0's dog and car"],
    ["02084071-n", "heb:lemma", "כֶּלֶב"],
    ["02084071-n", "heb:def", "0", "חיה שנובחת ושומרת על הבית"],
    ["02958343-n", "heb:lemma", "מְכוֹנִית"],
    ["02958343-n", "heb:lemma", "רֶכֶב"],
]


def _write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    with {".gz": gzip.open, ".xz": lzma.open}.get(path.suffix, open)(path, "wt", encoding="utf-8") as file:
        file.writelines(line + "\n" for line in lines)


def _treebank(texts, lang):
    """The bundled parser's trees stand in for people's."""
    for text, tree in zip(texts, treematch.parse_many(texts, lang), strict=True):
        yield f"# text = {text}"
        yield from (line for line in tree.to_conllu().splitlines() if line and not line.startswith("#"))
        yield ""


def write_data(folder):
    """Write every file that the recipes read, as docs/data.md describes it."""
    english, hebrew = ([text for pair in pairs for text in pair] for pairs in (ENGLISH, HEBREW))
    unrelated = [[first[0], second[0]] for first, second in pairwise(ENGLISH)]
    scored = [*((pair, 1) for pair in ENGLISH), *((pair, 0) for pair in unrelated)]
    entailments = [
        ["text1", "text2", "label"],
        *([*pair, "entailment" if same else "neutral"] for pair, same in scored),
    ]
    groups = [["group", "text"], *([at, text] for at, pair in enumerate(ENGLISH) for text in pair)]
    bracketed = [tree.to_brackets() for tree in treematch.parse_many(english, structure="constituency")]
    documents = [["doc", "tree"], *enumerate(bracketed)]
    tables = {
        "en/constituency/masc.tsv.xz": documents,
        "en/constituency/craft.tsv.xz": documents,
        "en/constituency/gum.tsv.xz": [["doc", "split", "tree"], *(["a", "train", tree] for tree in bracketed)],
        "en/paws/dev.tsv": [
            ["id", "sentence1", "sentence2", "label"],
            *([at, *pair, same] for at, (pair, same) in enumerate(scored)),
        ],
        "en/stsb/sts-train.csv.gz": [
            ["main-news", "headlines", 2015, at, 5 * same, *pair] for at, (pair, same) in enumerate(scored)
        ],
        "he/tatoeba/he_en.tsv.gz": [["hebrew", "english"], *zip(hebrew, english, strict=True)],
        "he/tatoeba/pairs.tsv": [["text1", "text2"], *HEBREW[::2]],
        "he/tatoeba/linked_pairs.tsv": [["text1", "text2"], *HEBREW[1::2]],
        "he/tatoeba/more_pairs.tsv.xz": [["text1", "text2"], HEBREW[0]],
        "he/ntrex/pairs.tsv.xz": [["hebrew", "english", "source"], *([row[3], row[1], "ntrex"] for row in ROWS)],
        "he/wordnet/wn-data-heb.tab": HEBREW_WORDNET,
        **{f"en/entailment/{name}.tsv.xz": entailments for name in ENTAILMENT_SETS},
        **{f"en/rewordings/{name}.tsv.xz": [["text1", "text2"], *ENGLISH] for name in ("tatoeba", "mqr", "wikisplit")},
        **{f"en/rewordings/{name}.tsv.xz": groups for name in ("sgd", "e2e", "intents")},
        "en/rewordings/cxc.tsv.xz": [["text1", "text2", "score"], *([*pair, 5 * same] for pair, same in scored)],
    }
    files = {
        **{name: ["\t".join(map(str, row)) for row in rows] for name, rows in tables.items()},
        "en/corpus/wikipedia-1.txt.xz": map(" ".join, ENGLISH),
        "en/ud_ewt/en_ewt-ud-train.conllu.gz": _treebank(english, "en"),
        "he/corpus/knesset.txt.xz": map(" ".join, HEBREW),
        "he/corpus/laws.txt.xz": hebrew,
        "he/corpus/wikipedia_heq.txt.xz": hebrew,
        "he/corpus/wikipedia_svlm.txt.xz": [text.rstrip(".") for text in hebrew],
        "he/ud_iahltknesset/train.conllu.gz": _treebank(hebrew[:16], "he"),
        "he/ud_iahltknesset/dev.conllu.gz": _treebank(hebrew[16:20], "he"),
        "he/ud_iahltwiki/dev.conllu.gz": _treebank(hebrew[20:], "he"),
    }
    for name, lines in files.items():
        _write(folder / name, lines)


def write_start_of(written, folder):
    """Copy the first families and glossary lines of each written file."""
    for path in written.glob("*/*.txt"):
        text = path.read_text(encoding="utf-8")
        start = (
            text.splitlines()[:150]
            if path.name.startswith("glossary")
            else [f"{one}\n" for one in text.split("\n\n")[:3]]
        )
        _write(folder / path.relative_to(written), start)


def write_teacher(folder):
    """Save an untrained BERT of one small layer that reads letters."""
    import torch
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizerFast

    letters = sorted(set(_TABLE.lower()) - set(" \n"))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    _write(folder / "vocab.txt", pieces)
    BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 128, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 1}
    labels = {"contradiction": 0, "entailment": 1, "neutral": 2}
    config = BertConfig(vocab_size=len(pieces), label2id=labels, id2label=dict(enumerate(labels)), **shape)
    BertForSequenceClassification(config).save_pretrained(folder)
