import ast
import subprocess
import sys
from pathlib import Path

import treematch

LAYERS = ["models", "report", "trees", "parsing", "encoding", "matching", "api", "paraphrase", "batch", "cli"]


def test_each_layer_imports_only_from_those_above_it():
    package = Path(treematch.__file__).parent
    for path in package.rglob("*.py"):
        parts = path.relative_to(package).with_suffix("").parts
        if parts[0] in LAYERS:
            nodes = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ImportFrom)]
            imported = {
                (node.module or name.name).split(".")[0]
                for node in nodes
                if node.level == len(parts)
                for name in node.names
            }
            assert not imported.intersection(LAYERS[LAYERS.index(parts[0]) + 1 :]), path


def test_importing_loads_no_heavy_library_and_no_model():
    code = """
import sys, treematch
assert not {"sklearn", "scipy", "pandas", "jinja2", "tqdm"} & set(sys.modules)
assert treematch.models.word_vectors.cache_info().currsize == 0
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_public_name_exists():
    assert all(hasattr(treematch, name) for name in treematch.__all__)
