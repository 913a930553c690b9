def plays(n: int) -> int:
    return 1 if n < 2 else plays(n - 1) + plays(n - 2)


print(plays(34))
