def wave(t, damping: 'uniform', height):
    """Damped wave: the math unit, and a branch that parts the lanes."""
    if t < 0:
        height = 0
    else:
        height = math.exp(-damping * t) * math.sin(2 * math.pi * t)
