def plan(puts):
    signals = tuple("weak" for _ in range(puts))
    return [signals, len(signals)]
