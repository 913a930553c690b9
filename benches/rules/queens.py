from functools import cache

from common import mex

SIZE = 8
Cell = tuple[int, int]


def attacks(p: Cell, q: Cell) -> bool:
    return p[0] == q[0] or p[1] == q[1] or abs(p[0] - q[0]) == abs(p[1] - q[1])


@cache
def queens(free: tuple[Cell, ...]) -> int:
    return mex([queens(tuple([q for q in free if not attacks(p, q)])) for p in free])


print(queens(tuple((r, c) for r in range(1, SIZE + 1) for c in range(1, SIZE + 1))))
