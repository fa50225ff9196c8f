def billed_minutes(training, start_up, preempted_after, every):
    kept = 0 if every is None else preempted_after // every * every
    return (start_up + preempted_after) + (start_up + training - kept)
