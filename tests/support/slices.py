def at_once(work):
    """The result of work that is done in slices."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value
