def gcd(a, b, divisor, last_coprime: 'fuse'):
    """Euclid's algorithm: integer division in a loop, and a fuse."""
    divisor, rest = a, b
    while rest != 0:
        divisor, rest = rest, divisor % rest
    if divisor == 1:
        last_coprime = a
