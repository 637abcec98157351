"""The rules of docs/contributing.md on what may know what, in Python and in Cython."""

import ast
import re
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

import pytest

import treematch
from treematch.languages import all_languages

ROOT = Path(__file__).parents[1]
LAYERS = """
    cwembed _base languages report tables documents trees parsing encoding matching reductions inputs api analysis
    alignment judging passages execution paraphrase search jobs cli __init__ __main__
""".split()  # noqa: SIM905
SOURCES = sorted(
    path.relative_to(ROOT)
    for package in ("cwembed", "treematch")
    for path in (ROOT / package).rglob("*")
    if path.suffix in (".py", ".pyi", ".pyx", ".pxd", ".h")
)
MAY_NAME_A_LANGUAGE = (
    "treematch/languages/",
    "treematch/parsing/spacy_adapter.py",
    *(f"treematch/paraphrase/papers/{name}.py" for name in ("backprop", "overlap", "wordnet")),
)
_CYTHON_IMPORT = re.compile(r"^ *(from \S+ c?import (?:\([^)]*\)|.*)|c?import .*)", re.MULTILINE)
_HEADER = re.compile(r'^ *(?:#include|#define \w+|cdef extern from) "(.*)\.h"', re.MULTILINE)


class Import(NamedTuple):
    module: str  # the file that it leads to
    written: str  # its whole dotted name, with the name that is taken


def module_of(path):
    return ".".join(path.with_suffix("").parts)


MODULES = {module_of(path) for path in SOURCES}


def layer_of(module):
    top, *rest = module.split(".")
    return top if top == "cwembed" else rest[0]


def package_of(module):
    return module.rpartition(".")[0]


def text_of(path):
    return (ROOT / path).read_text(encoding="utf-8")


def imports_in(path, text):
    """Yield the imports, cimports and includes of our own modules, relative or absolute, wherever they stand."""
    names = [name.replace("/", ".") for name in _HEADER.findall(text)]
    if path.suffix in (".pyx", ".pxd"):
        text = "\n".join(statement.replace("cimport", "import") for statement in _CYTHON_IMPORT.findall(text))
    for node in ast.walk(ast.parse("" if path.suffix == ".h" else text)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = path.parts[: -node.level] if node.level else ()
            names += [".".join(filter(None, [*start, node.module, alias.name])) for alias in node.names]
    for name in names:
        parent = package_of(name)
        candidates = (name, f"{name}.__init__", parent, f"{parent}.__init__")
        if module := next((candidate for candidate in candidates if candidate in MODULES), None):
            yield Import(module, name)


def upward_imports(path, text):
    own = LAYERS.index(layer_of(module_of(path)))
    return [found.written for found in imports_in(path, text) if LAYERS.index(layer_of(found.module)) > own]


def is_private(name):
    return name.startswith("_") and not name.startswith("__") and name != "_base"


def private_imports(path, text):
    """A private name is for its own package and that package's subpackages."""
    return [
        found.written
        for found in imports_in(path, text)
        if any(map(is_private, found.written.split(".")))
        and not module_of(path).startswith(package_of(found.module) + ".")
    ]


def names_of_languages(text):
    """Return the names and codes of languages in a text, and letters of the scripts other than the default's."""
    default, *others = all_languages()
    found = [
        name
        for language in (default, *others)
        for name in re.findall(rf"""(?i:{language.name})|["'/-]{language.code}["'/.]""", text)
    ]
    escaped = (chr(int(digits, 16)) for digits in re.findall(r"(?:\\u|\b0x)([0-9A-Fa-f]{3,4})\b", text))
    letters = {*text, *escaped}
    return found + [letter for language in others for letter in letters.intersection(language.script.letters)]


@pytest.mark.parametrize("rule", [upward_imports, private_imports])
def test_a_module_takes_only_public_names_from_above(rule):
    assert not {str(path): found for path in SOURCES if (found := rule(path, text_of(path)))}


@pytest.mark.parametrize(
    ("rule", "name", "line"),
    [
        (upward_imports, "a.py", "from ..matching import Match"),
        (upward_imports, "a.py", "def late():\n    import treematch.api"),
        (upward_imports, "a.py", "from .. import compare"),
        (upward_imports, "a.pyx", "from treematch.matching cimport (\n    Search,\n)"),
        (upward_imports, "a.h", '#include "treematch/matching/pivots.h"'),
        (private_imports, "a.py", "from cwembed._weights import Shape"),
        (private_imports, "a.py", "from ..report.pages import _shown"),
        (private_imports, "a.pxd", "from treematch.parsing.tokens._words cimport *"),
    ],
)
def test_the_rules_see_each_kind_of_breach(rule, name, line):
    assert rule(Path("treematch/trees") / name, line)


def test_private_attributes_stay_in_their_layer():
    defined, used = defaultdict(set), defaultdict(set)
    for path in SOURCES:
        layer, text = layer_of(module_of(path)), text_of(path)
        defined[layer] |= set(re.findall(r"(?:self\.|def |^ +(?:cdef .* )?)(_[a-z]\w*)", text, re.MULTILINE))
        without_imports = _CYTHON_IMPORT.sub("", text)
        used[layer] |= set(re.findall(r"[\w)\]]\.(_[a-z]\w*)", without_imports))
    of_named_tuples = {"_asdict", "_field_defaults", "_fields", "_make", "_replace"}
    allowed = of_named_tuples | {"_base", "_writer"}  # the last is openpyxl's
    assert not {layer: found for layer in used if (found := used[layer] - defined[layer] - allowed)}


def test_there_is_no_import_cycle():
    graph = defaultdict(set)
    for path in SOURCES:
        graph[module_of(path)] |= {found.module for found in imports_in(path, text_of(path))} - {module_of(path)}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_no_folder_holds_over_twenty_modules():
    packages = [package_of(module) for module in {module_of(path) for path in SOURCES if path.suffix != ".h"}]
    assert max(map(packages.count, packages)) <= 20


def test_only_the_languages_know_their_names_and_letters():
    general = [path for path in SOURCES if not path.as_posix().startswith(MAY_NAME_A_LANGUAGE)]
    assert not {str(path): found for path in general if (found := names_of_languages(text_of(path)))}
    assert all(map(names_of_languages, ['lang == "he"', "is_hebrew(word)", "code == 0x5D5", r"'\u05d0'", "# א"]))


def test_importing_loads_no_heavy_library_and_no_model():
    code = """
import sys
opened = []
sys.addaudithook(lambda event, arguments: event == "open" and opened.append(str(arguments[0])))
import treematch
assert not {"sklearn", "scipy", "pandas", "jinja2", "tqdm"} & set(sys.modules)
assert not [name for name in opened if name.endswith(".safetensors")]
treematch.parse("a")
assert [name for name in opened if name.endswith(".safetensors")]
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_public_name_exists():
    assert all(hasattr(treematch, name) for name in treematch.__all__)
