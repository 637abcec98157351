"""Print made pairs as tab-separated rows: python -m recipes.he.rewriting DATA COUNT"""

import sys
from pathlib import Path

from ..relations import word_relations
from . import made_pairs

data = Path(sys.argv[1])
for pair in made_pairs(data, word_relations(data), int(sys.argv[2])):
    print(*pair, sep="\t")
