from functools import cache


@cache
def wins(a: int, b: int) -> bool:
    if a > b:
        return wins(b, a)
    return a != 0 and any(not wins(a, b - k * a) for k in range(1, b // a + 1))


print(sum(1 for a in range(1, 901) for b in range(1, 901) if wins(a, b)))
