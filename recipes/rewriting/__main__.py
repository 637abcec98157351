"""Print made pairs as tab-separated rows: python -m recipes.rewriting LANG DATA COUNT"""

import sys
from pathlib import Path

from . import made_pairs

for pair in made_pairs(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])):
    print(*pair, sep="\t")
