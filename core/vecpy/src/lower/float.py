# The float functions that Gen9 has no instruction for, written as kernels. Two blank lines part them.
# Here `**` is one instruction, which ignores the sign of its left side.


def acos(x, result):
    result = 2 * math.atan(math.sqrt((1 - x) / (1 + x)))


def acosh(x, result):
    if x > 1e9:
        result = math.log(x) + 0.69314718
    else:
        result = math.log1p(x - 1 + math.sqrt(x - 1) * math.sqrt(x + 1))


def asin(x, result):
    result = math.atan(x / math.sqrt((1 - x) * (1 + x)))


def asinh(x, result):
    if abs(x) > 1e9:
        result = math.log(abs(x)) + 0.69314718
    else:
        result = math.log1p(abs(x) + x * x / (1 + math.sqrt(1 + x * x)))
    result = math.copysign(result, x)


def atan(x, result):
    # Turns the angle to within pi / 8 of zero, where eight terms of the Taylor series are enough.
    t = abs(x)
    turn = 0
    if t > 2.41421356:
        t = -1 / t
        turn = math.pi / 2
    elif t > 0.41421356:
        t = (t - 1) / (t + 1)
        turn = math.pi / 4
    s = t * t
    tail = 1 / 3 - s * (1 / 5 - s * (1 / 7 - s * (1 / 9 - s * (1 / 11 - s * (1 / 13 - s * (1 / 15))))))
    result = math.copysign(t - t * s * tail + turn, x)


def atan2(y, x, result):
    slope = abs(y / x)
    if abs(y) == abs(x):
        # Two zeros or two infinities have no quotient.
        slope = y != 0
    result = math.atan(slope)
    if math.copysign(1, x) < 0:
        result = math.pi - result
    result = math.copysign(result, y)


def atanh(x, result):
    result = math.copysign(0.5 * math.log1p(2 * abs(x) / (1 - abs(x))), x)


def cos(x, result):
    result = math.cos(x)


def cosh(x, result):
    half = 2 ** (abs(x) * 1.44269504 - 1)
    result = half + 0.25 / half


def degrees(x, result):
    result = math.degrees(x)


def exp(x, result):
    result = 2 ** (x * 1.44269504)


def expm1(x, result):
    if abs(x) < 0.25:
        result = x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720))))))
    else:
        result = math.exp(x) - 1


def hypot(x, y, result):
    # A power of two keeps the squares in range, and loses no digit.
    scale = 1
    size = abs(x) + abs(y)
    if size > 1e18:
        scale = 2 ** -70
    elif size < 1e-12:
        scale = 2 ** 90
    result = math.sqrt((x * scale) ** 2 + (y * scale) ** 2) / scale
    if abs(x) == 1e999 or abs(y) == 1e999:
        result = 1e999


def log(x, result):
    result = math.log2(x) * 0.69314718


def log10(x, result):
    result = math.log2(x) * 0.30103


def log1p(x, result):
    # The quotient makes up for what rounding the sum has lost.
    total = 1 + x
    if total == 1 or total == 1e999:
        result = x
    else:
        result = math.log(total) * (x / (total - 1))


def pow(x, y, result):
    result = abs(x) ** y
    if math.trunc(y) == y:
        if math.trunc(y * 0.5) != y * 0.5:
            result = math.copysign(result, x)
    elif -1e999 < x < 0:
        result = 0 / 0


def radians(x, result):
    result = math.radians(x)


def round(x, result):
    # The float just below a half, since adding 0.5 would round that float itself up to 1.
    result = math.trunc(x + math.copysign(0.49999997, x))


def sin(x, result):
    result = math.sin(x)


def sinh(x, result):
    if abs(x) < 0.5:
        s = x * x
        result = x * (1 + s * (1 / 6 + s * (1 / 120 + s * (1 / 5040))))
    else:
        half = 2 ** (abs(x) * 1.44269504 - 1)
        result = math.copysign(half - 0.25 / half, x)


def tan(x, result):
    result = math.sin(x) / math.cos(x)


def tanh(x, result):
    grown = math.expm1(2 * min(abs(x), 10))
    result = math.copysign(grown / (grown + 2), x)
