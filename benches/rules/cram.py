from functools import cache

from common import mex

ROWS, COLUMNS = 4, 5
ACROSS = [(r * COLUMNS + c, r * COLUMNS + c + 1) for r in range(ROWS) for c in range(COLUMNS - 1)]
DOWN = [(r * COLUMNS + c, (r + 1) * COLUMNS + c) for r in range(ROWS - 1) for c in range(COLUMNS)]
DOMINOES = ACROSS + DOWN


@cache
def cram(empty: frozenset[int]) -> int:
    return mex([cram(empty - {a, b}) for a, b in DOMINOES if a in empty and b in empty])


print(cram(frozenset(range(ROWS * COLUMNS))))
