def plan(puts):
    flags = tuple(1 for _ in range(puts))
    return [flags, len(flags)]
