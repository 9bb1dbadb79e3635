# The uint32 functions that Gen9 has no instruction for, written as kernels. Two blank lines part them.


def hypot(x, y, result):
    # Finds the root bit by bit. A 64-bit square is two words, and its high word comes from 16-bit halves.
    x_high = (x >> 16) ** 2 + ((x >> 16) * (x & 0xFFFF) + ((x & 0xFFFF) ** 2 >> 17) >> 15)
    y_high = (y >> 16) ** 2 + ((y >> 16) * (y & 0xFFFF) + ((y & 0xFFFF) ** 2 >> 17) >> 15)
    low = x * x + y * y
    high = x_high + y_high + (low < x * x)
    if high < x_high:
        high = 0xFFFFFFFF
    result = 0
    bit = 0x80000000
    while bit:
        r = result | bit
        r_high = (r >> 16) ** 2 + ((r >> 16) * (r & 0xFFFF) + ((r & 0xFFFF) ** 2 >> 17) >> 15)
        if r_high == high and r * r <= low or r_high < high:
            result = r
        bit >>= 1


def log(x, base, result):
    result = 0
    while base > 1 and x >= base:
        x //= base
        result += 1


def pow(x, y, result):
    result = 1
    while y:
        if y & 1:
            result *= x
        x *= x
        y >>= 1


def sqrt(x, result):
    result = 0
    bit = 0x8000
    while bit:
        if (result | bit) ** 2 <= x:
            result |= bit
        bit >>= 1
