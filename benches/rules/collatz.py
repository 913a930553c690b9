def longest(top: int) -> int:
    best = 0
    for start in range(1, top + 1):
        n, moves = start, 0
        while n != 1:
            if n % 2 == 0:
                n = n // 2
            else:
                n = 3 * n + 1
            moves += 1
        best = max(best, moves)
    return best


print(longest(150000))
