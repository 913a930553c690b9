from functools import cache

from common import mex


def slide(places: tuple[int, ...], i: int, place: int) -> tuple[int, ...]:
    return (*places[:i], place, *places[i + 1 :])


@cache
def coins(places: tuple[int, ...]) -> int:
    return mex(
        [coins(slide(places, i, p)) for i in range(len(places)) for p in range(places[i - 1] + 1 if i else 1, places[i])]
    )


print(coins((10, 15, 19, 24, 28)))
