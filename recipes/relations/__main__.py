"""Print the word relations as tab-separated rows: python -m recipes.relations LANG DATA"""

import sys
from pathlib import Path

from . import word_relations

for first, second, relation, strength in word_relations(sys.argv[1], Path(sys.argv[2])):
    print(first, second, relation, strength, sep="\t")
