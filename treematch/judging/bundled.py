"""The models in a language's folder, which read the word vectors beside them."""

from cwembed import storage

from .._base.once import made_once
from ..analysis import Analyzer, TranslationAnalyzer
from ..languages import Language
from .learned import LearnedJudge
from .model import FeatureModel

# A language that has too few labelled pairs for a learned judge can do with a model over features.
Model = LearnedJudge | FeatureModel

_FEATURES_KIND, _JUDGE_KIND = "bundled paraphrase model", "bundled judge"
_VERSIONS = {_FEATURES_KIND: 3, _JUDGE_KIND: 1}


def load_bundled(path: storage.PathLike, language: Language, analyzer: type[Analyzer] = Analyzer) -> Model:
    saved = storage.read(path, _VERSIONS)
    with storage.blaming(path):
        if saved.kind == _JUDGE_KIND:
            return LearnedJudge.from_arrays(language, saved.arrays, saved.settings, analyzer)
        return FeatureModel.from_arrays(language, saved.arrays, saved.settings)


def save_bundled(model: Model, path: storage.PathLike) -> None:
    kind = _JUDGE_KIND if isinstance(model, LearnedJudge) else _FEATURES_KIND
    storage.write(path, kind, _VERSIONS[kind], *model.to_arrays(with_vectors=False))


@made_once
def bundled_model(language: Language) -> Model:
    return load_bundled(language.model_path, language)


@made_once
def translation_model(language: Language) -> Model:
    """Return the judge of a text in this language against one in the default."""
    return load_bundled(language.translation_model_path, language, TranslationAnalyzer)
