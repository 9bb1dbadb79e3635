#only float
inline $V$ all() { return $$castsi$BITS$_ps($$set1_epi32(-1)); }

#only uint32
inline $V$ all() { return $$set1_epi32(-1); }

#only float
inline $V$ invert($V$ x) { return $$xor_ps(x, lanes::all()); }

#only uint32
inline $V$ invert($V$ x) { return $$xor_si$BITS$(x, lanes::all()); }

#only float
// One bit for each lane of a mask.
inline int bits($V$ mask) { return $$movemask_ps(mask); }

#only uint32
// One bit for each lane of a mask.
inline int bits($V$ mask) { return $$movemask_ps($$castsi$BITS$_ps(mask)); }

inline bool any($V$ mask) { return lanes::bits(mask) != 0; }

#only float
// A mask as 1 or 0.
inline $V$ number($V$ mask) { return $$and_ps(mask, $$set1_ps(1.0f)); }

#only uint32
// A mask as 1 or 0.
inline $V$ number($V$ mask) { return $$srli_epi32(mask, 31); }

#only float -msse4.2
inline $V$ nonzero($V$ x) { return $$cmpneq_ps(x, $$setzero_ps()); }

#only float -mavx2
inline $V$ nonzero($V$ x) { return $$cmp_ps(x, $$setzero_ps(), _CMP_NEQ_UQ); }

#only uint32
inline $V$ nonzero($V$ x) { return lanes::invert($$cmpeq_epi32(x, $$setzero_si$BITS$())); }

inline $V$ not_equal($V$ x, $V$ y) { return lanes::invert($$cmpeq_epi32(x, y)); }

// The comparing instructions are signed, but the minimum has an unsigned form.
inline $V$ less_or_equal($V$ x, $V$ y) { return $$cmpeq_epi32($$min_epu32(x, y), x); }

inline $V$ greater_or_equal($V$ x, $V$ y) { return lanes::less_or_equal(y, x); }

inline $V$ less($V$ x, $V$ y) { return lanes::invert(lanes::less_or_equal(y, x)); }

inline $V$ greater($V$ x, $V$ y) { return lanes::invert(lanes::less_or_equal(x, y)); }

#only float
inline $V$ square($V$ x) { return $$mul_ps(x, x); }

#only uint32
inline $V$ square($V$ x) { return $$mullo_epi32(x, x); }

inline $V$ fabs($V$ x) { return $$andnot_ps($$set1_ps(-0.0f), x); }

inline $V$ copysign($V$ x, $V$ sign) { return $$or_ps(lanes::fabs(x), $$and_ps($$set1_ps(-0.0f), sign)); }

inline $V$ trunc($V$ x) { return $$round_ps(x, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC); }

// Halves go away from zero. Adding 0.5 itself would also take the float just below it up to 1.
inline $V$ round($V$ x) { return lanes::trunc($$add_ps(x, lanes::copysign($$set1_ps(0.49999997f), x))); }

// Divides whole numbers below 2^32, each in a 64-bit lane. Under the exponent of 2^52, such bits are a double.
inline $V$ divide_wide($V$ x, $V$ y) {
    const $V$ exponent = $$set1_epi64x(0x4330000000000000);
    const __m$BITS$d offset = $$castsi$BITS$_pd(exponent);
    const __m$BITS$d dividend = $$sub_pd($$castsi$BITS$_pd($$or_si$BITS$(x, exponent)), offset);
    const __m$BITS$d divisor = $$sub_pd($$castsi$BITS$_pd($$or_si$BITS$(y, exponent)), offset);
    return $$castpd_si$BITS$($$add_pd($$floor_pd($$div_pd(dividend, divisor)), offset));
}

// No instruction divides integers, but doubles are exact here and never trap. Dividing by zero gives all ones.
inline $V$ divide($V$ x, $V$ y) {
    const $V$ low = $$set1_epi64x(0xffffffff);
    const $V$ even = lanes::divide_wide($$and_si$BITS$(x, low), $$and_si$BITS$(y, low));
    const $V$ odd = lanes::divide_wide($$srli_epi64(x, 32), $$srli_epi64(y, 32));
    const $V$ quotient = $$or_si$BITS$($$and_si$BITS$(even, low), $$slli_epi64(odd, 32));
    return $$or_si$BITS$(quotient, $$cmpeq_epi32(y, $$setzero_si$BITS$()));
}

// The remainder by zero is all ones.
inline $V$ remainder($V$ x, $V$ y) {
    const $V$ rest = $$sub_epi32(x, $$mullo_epi32(lanes::divide(x, y), y));
    return $$or_si$BITS$(rest, $$cmpeq_epi32(y, $$setzero_si$BITS$()));
}

#only float
inline void unpack($T$* values, $V$ x) { $$storeu_ps(values, x); }

#only uint32
inline void unpack($T$* values, $V$ x) { $$storeu_si$BITS$(reinterpret_cast<$V$*>(values), x); }

#only float
inline $V$ pack(const $T$* values) { return $$loadu_ps(values); }

#only uint32
inline $V$ pack(const $T$* values) { return $$loadu_si$BITS$(reinterpret_cast<const $V$*>(values)); }

// Calls a scalar function for each lane.
template <typename Function> inline $V$ each($V$ x, Function function) {
    $T$ xs[$LANES$];
    lanes::unpack(xs, x);
    for ($T$& value : xs) value = function(value);
    return lanes::pack(xs);
}

// Calls a scalar function of two numbers for each lane.
template <typename Function> inline $V$ each_pair($V$ x, $V$ y, Function function) {
    $T$ xs[$LANES$], ys[$LANES$];
    lanes::unpack(xs, x);
    lanes::unpack(ys, y);
    for (int lane = 0; lane < $LANES$; ++lane) xs[lane] = function(xs[lane], ys[lane]);
    return lanes::pack(xs);
}

#only -msse4.2
inline $V$ shift_left($V$ x, $V$ count) {
    return lanes::each_pair(x, count, []($T$ a, $T$ b) { return scalar::shift_left(a, b); });
}

#only -msse4.2
inline $V$ shift_right($V$ x, $V$ count) {
    return lanes::each_pair(x, count, []($T$ a, $T$ b) { return scalar::shift_right(a, b); });
}

#only -mavx2
inline $V$ shift_left($V$ x, $V$ count) { return $$sllv_epi32(x, $$and_si256(count, $$set1_epi32(31))); }

#only -mavx2
inline $V$ shift_right($V$ x, $V$ count) { return $$srlv_epi32(x, $$and_si256(count, $$set1_epi32(31))); }

#only -msse4.2
// Each active lane reads one of its own element's values.
inline $V$ gather(const $T$* first, int stride, $V$ index, $V$ mask) {
    $T$ indexes[$LANES$], values[$LANES$] = {};
    lanes::unpack(indexes, index);
    for (int lane = 0; lane < $LANES$; ++lane) {
        if (lanes::bits(mask) >> lane & 1) values[lane] = first[lane * stride + int(indexes[lane])];
    }
    return lanes::pack(values);
}

#only float -mavx2
// Each active lane reads one of its own element's values.
inline $V$ gather(const $T$* first, int stride, $V$ index, $V$ mask) {
    const __m256i starts = $$mullo_epi32($$setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), $$set1_epi32(stride));
    const __m256i positions = $$add_epi32(starts, $$cvttps_epi32(index));
    return $$mask_i32gather_ps($$setzero_ps(), first, positions, mask, 4);
}

#only uint32 -mavx2
// Each active lane reads one of its own element's values.
inline $V$ gather(const $T$* first, int stride, $V$ index, $V$ mask) {
    const __m256i starts = $$mullo_epi32($$setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), $$set1_epi32(stride));
    const __m256i positions = $$add_epi32(starts, index);
    return $$mask_i32gather_epi32($$setzero_si256(), reinterpret_cast<const int*>(first), positions, mask, 4);
}

// Each active lane writes one of its own element's values.
inline void scatter($T$* first, int stride, $V$ index, $V$ x, $V$ mask) {
    $T$ indexes[$LANES$], values[$LANES$];
    lanes::unpack(indexes, index);
    lanes::unpack(values, x);
    for (int lane = 0; lane < $LANES$; ++lane) {
        if (lanes::bits(mask) >> lane & 1) first[lane * stride + int(indexes[lane])] = values[lane];
    }
}

// Stores the value of the last lane that assigned a fuse, and says whether any did.
inline bool store_last($T$* cell, $V$ x, $V$ written) {
    if (!lanes::any(written)) return false;
    $T$ values[$LANES$];
    lanes::unpack(values, x);
    for (int lane = 0; lane < $LANES$; ++lane) {
        if (lanes::bits(written) >> lane & 1) *cell = values[lane];
    }
    return true;
}
