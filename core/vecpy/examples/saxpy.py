def saxpy(a: 'uniform', x, y):
    """Scale and add: one multiplication and one addition for each element."""
    y = a * x + y
