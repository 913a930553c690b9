def lead(coins: list[int]) -> int:
    n = len(coins)
    table = [[0] * n for _ in range(n)]
    for i in range(n - 1, -1, -1):
        table[i][i] = coins[i]
        for j in range(i + 1, n):
            table[i][j] = max(coins[i] - table[i + 1][j], coins[j] - table[i][j - 1])
    return table[0][n - 1]


print(sum(lead([k * k * step % 37 for k in range(1, 801)]) for step in range(1, 17)))
