def kayles(top: int) -> list[int]:
    values = [0]
    for n in range(1, top + 1):
        seen = [False] * 32
        for taken in range(1, min(2, n) + 1):
            for a in range((n - taken) // 2 + 1):
                seen[values[a] ^ values[n - taken - a]] = True
        m = 0
        while seen[m]:
            m += 1
        values.append(m)
    return values


print(sum(kayles(5000)))
