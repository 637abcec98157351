"""Rebuild the bundled judges, after the parsers and the vectors: python -m recipes.paraphrase DATA [OUTPUT]"""

import copy
import random
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from treematch.judging import Extractor, LearnedJudge, save_bundled
from treematch.judging.learned import TableRow, WordRows
from treematch.languages import language_of

from .common import command, teachers
from .common.relations.synsets import Row
from .en import relations as english_relations
from .en import rewriting as english_rewriting
from .en.edits import Editor
from .en.texts import open_texts, questions_from
from .he import relations as hebrew_relations
from .he import rewriting as hebrew_rewriting
from .he.sources import translations
from .judge import english, hebrew, readers
from .judge.examples import Example, Sources, from_rules, padded
from .judge.network import Network
from .judge.plans import PLANS
from .judge.taught import Teachers, neighbours, with_similarity
from .judge.training import Measured, fit, measured


class Sizes(NamedTuple):
    share_of_pairs: float = 1  # of those that are made by rule or labelled by a teacher
    share_of_passes: float = 1
    related_words: int | None = None  # all that have vectors
    synsets: int | None = None  # all

    def scaled(self, pairs: int) -> int:
        return round(self.share_of_pairs * pairs)


FULL_SIZE = Sizes()
USUAL_TEACHERS = Teachers()


def all_relations(data: Path, sizes: Sizes) -> dict[str, list[Row]]:
    among_english = english_relations.word_relations(sizes.related_words)
    return {
        "en": among_english,
        "he": hebrew_relations.word_relations(data, among_english, sizes.related_words),
        "across": hebrew_relations.translation_relations(among_english, sizes.related_words),
    }


def editor_of(texts: Mapping[str, list[str]], models: Teachers) -> Editor:
    some = [*texts["wikipedia"][:60_000], *texts["mixed"][:40_000], *texts["everyday"], *texts["requests"]]
    return Editor(some, partial(teachers.embed, models.english))


def _with_padding(found: Sources, edited: tuple[str, ...], reworded: tuple[str, ...], count: int) -> list[Example]:
    chooser = random.Random(0)
    short = [one for name in found if name.startswith(edited) for one in found[name] if one.first.count(" ") < 22]
    contexts = [one[:2] for name in reworded for one in found[name][:6000] if one.targets.same > 0.9]
    return padded(chooser.choices(short, k=count), contexts, chooser)


def english_sources(
    data: Path, texts: dict[str, list[str]], relations: list[Row], editor: Editor, models: Teachers, sizes: Sizes
) -> Sources:
    questions, reworded = questions_from(texts), english.rewordings(data)
    genres = texts | {"questions": [text for made in questions[:10_000] for text in made]}
    found = {
        **english.labelled_by_people(data),
        **reworded,
        **english.written_pairs(data),
        **english.edited_pairs(data, editor, models.entailment, texts, reworded, sizes.scaled(30_000)),
        **neighbours(models, genres, sizes.scaled(10_000), sizes.scaled(7000)),
        "questions": list(english.framed_questions(questions[:15_000])),
        "made": from_rules(english_rewriting.made_pairs(data, relations, sizes.scaled(80_000), 0, sizes.synsets)),
    }
    scored = "written", "questions", "edits", "reworded edits", "asked neighbours", "mqr", "tatoeba", "wanli", "mnli"
    found |= {name: with_similarity(models.english, found[name]) for name in found if name.startswith(scored)}
    contexts = "written business", "written news", "written encyclopedia", "tatoeba"
    edited = "written", "edits", "known edits", "paws", "made"
    return found | {"padded": _with_padding(found, edited, contexts, sizes.scaled(20_000))}


def hebrew_sources(
    data: Path, relations: list[Row], editor: Editor, models: Teachers, sizes: Sizes
) -> dict[str, Sources]:
    """Return the Hebrew pairs, and those across the two languages."""
    by_rule = hebrew_rewriting.made_pairs(data, relations, sizes.scaled(30_000))
    own = hebrew.made_pairs(data, by_rule, sizes.scaled(12_000)) | hebrew.written_pairs(data)
    scored = "he written", "he tatoeba"
    own |= {name: with_similarity(models.multilingual, own[name]) for name in own if name.startswith(scored)}
    contexts = "he written business", "he written news", "he tatoeba"
    own["he padded"] = _with_padding(own, ("he made", "he written"), contexts, sizes.scaled(5000))
    across, pairs = hebrew.across(data, editor, models.entailment, sizes.scaled(4000)), translations(data)
    texts = {"translated": sorted({text for _, text in pairs})}
    for name, examples in neighbours(models, texts, sizes.scaled(12_000), sizes.scaled(2500)).items():
        own[f"he {name}"] = hebrew.translated(pairs, examples, both=True)
        across[f"across {name}"] = hebrew.translated(pairs, examples, both=False)
    return {"he": own, "across": across}


def all_measured(kind: str, sources: Sources, relations: list[Row]) -> dict[str, Measured]:
    usual, with_gaps = readers.reader(kind, relations), readers.reader(kind, readers.partly_hidden(relations))
    listed = WordRows(readers.table_rows(kind))
    return {
        name: measured(with_gaps if name.endswith("made") else usual, listed, examples)
        for name, examples in sources.items()
        if examples
    }


def untrained(reader: Extractor, sources: Mapping[str, Measured]) -> Network:
    torch.manual_seed(0)
    features = np.concatenate([source.evidence.features[:3000] for source in sources.values()])
    return Network(reader.analyzer.vectors.matrix.shape[1], TableRow.FIRST_WORD + 1 + readers.LISTED_WORDS, features)


def rebuild(data: Path, output: Path, sizes: Sizes = FULL_SIZE, models: Teachers = USUAL_TEACHERS) -> None:
    bundled = language_of("en").model_path, language_of("he").model_path, language_of("he").translation_model_path
    paths = {kind: command.output_path(output, path) for kind, path in zip(PLANS, bundled, strict=True)}
    relations, texts = all_relations(data, sizes), open_texts(data, sizes.synsets)
    editor = editor_of(texts, models)
    examples = {"en": english_sources(data, texts, relations["en"], editor, models, sizes)}
    examples |= hebrew_sources(data, relations["he"], editor, models, sizes)
    sources = {name: one for kind in PLANS for name, one in all_measured(kind, examples[kind], relations[kind]).items()}
    networks: dict[str, Network] = {}
    for kind, plan in PLANS.items():
        reader = readers.reader(kind, relations[kind])
        networks[kind] = copy.deepcopy(networks["en"]) if networks else untrained(reader, sources)
        fit(
            networks[kind], sources, {name: sizes.share_of_passes * n for name, n in plan.passes.items()}, plan.schedule
        )
        save_bundled(LearnedJudge(reader, networks[kind].in_bytes(plan.tuning), readers.table_rows(kind)), paths[kind])


if __name__ == "__main__":
    rebuild(*command.folders(__doc__))
