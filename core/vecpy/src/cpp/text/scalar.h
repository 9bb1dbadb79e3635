// A mask as 1 or 0. With a plain cast, g++ 12 takes 0 - float(false) for -0.
inline $T$ number(bool mask) { return mask; }

inline $T$ square($T$ x) { return x * x; }

// Cuts toward zero and clamps. NaN gives 0.
inline $T$ truncate(double x) { return x >= 4294967295.0 ? ~0u : x > 0 ? unsigned(x) : 0; }

// Dividing by zero gives all ones, as on Gen9.
inline $T$ divide($T$ x, $T$ y) { return y ? x / y : ~0u; }

// The remainder by zero is all ones, as on Gen9.
inline $T$ remainder($T$ x, $T$ y) { return y ? x % y : ~0u; }

inline $T$ shift_left($T$ x, $T$ count) { return x << (count & 31); }

inline $T$ shift_right($T$ x, $T$ count) { return x >> (count & 31); }

inline $T$ power($T$ x, $T$ y) {
    $T$ result = 1;
    for (; y; y >>= 1, x *= x) {
        if (y & 1) result *= x;
    }
    return result;
}

// How often the base goes into x, which is exact where a quotient of two logarithms is not.
inline $T$ logarithm($T$ x, $T$ base) {
    $T$ result = 0;
    for (; base > 1 && x >= base; x /= base) ++result;
    return result;
}

// Finds the root bit by bit, since a double has too few digits for the sum.
inline $T$ hypot($T$ x, $T$ y) {
    const uint64_t sum = uint64_t(x) * x + uint64_t(y) * y;
    if (sum < uint64_t(x) * x) return ~0u;
    $T$ root = 0;
    for ($T$ bit = 1u << 31; bit; bit >>= 1) {
        if (uint64_t(root | bit) * (root | bit) <= sum) root |= bit;
    }
    return root;
}
