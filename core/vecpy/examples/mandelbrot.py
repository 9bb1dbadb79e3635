def mandelbrot(real, imaginary, limit: 'uniform', rounds):
    """Mandelbrot set: each lane leaves the loop in a round of its own."""
    rounds = x = y = 0
    while x * x + y * y <= 4 and rounds < limit:
        x, y = x * x - y * y + real, 2 * x * y + imaginary
        rounds += 1
