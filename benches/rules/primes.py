def losses(top: int) -> int:
    prime, moves = [True] * (top + 2), []
    for n in range(2, top + 2):
        if prime[n]:
            moves.append(n - 1)
            for k in range(n * n, top + 2, n):
                prime[k] = False
    won, found = [False] * (top + 1), 0
    for n in range(top + 1):
        if not won[n]:
            found += 1
            for k in moves:
                if n + k > top:
                    break
                won[n + k] = True
    return found


print(losses(600000))
