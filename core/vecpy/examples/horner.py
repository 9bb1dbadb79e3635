def horner(x, coefficients: 3, y):
    """Polynomials: with a stride, each element owns three coefficients."""
    y = i = 0
    while i < 3:
        y = y * x + coefficients[i]
        i += 1
