//! The keywords that stand for one of a few choices. The parser and the printer read the same lists.

pub trait Word: Copy + 'static {
    /// What the choice is called in an error.
    const KIND: &str;
    const ALL: &[Self];

    fn name(self) -> &'static str;

    fn names() -> Vec<&'static str> {
        Self::ALL.iter().map(|each| each.name()).collect()
    }

    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|each| each.name() == name)
    }
}

macro_rules! words {
    ($(#[$doc:meta])* $type:ident, $kind:literal { $($(#[$note:meta])* $variant:ident $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type {
            $($(#[$note])* $variant,)*
        }

        impl $crate::ir::Word for $type {
            const KIND: &str = $kind;
            const ALL: &[Self] = &[$(Self::$variant,)*];

            fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }
        }
    };
}

words!(Generation, "a generation" { Gen9 "gen9", Gen10 "gen10", Gen11 "gen11", });

words!(Platform, "a platform" {
    Skylake "skylake", Broxton "broxton", Kabylake "kabylake", GeminiLake "gemini_lake", CoffeeLake "coffee_lake",
    WhiskeyLake "whiskey_lake", CometLake "comet_lake", IceLake "ice_lake", ElkhartLake "elkhart_lake",
    JasperLake "jasper_lake",
});

words!(Width, "a width" {
    Simd1 "simd1", Simd2 "simd2", Simd4 "simd4", Simd8 "simd8", Simd16 "simd16", Simd32 "simd32",
});

words!(Type, "a type" {
    U8 "u8", I8 "i8", U16 "u16", I16 "i16", F16 "f16", U32 "u32", I32 "i32", F32 "f32", U64 "u64", I64 "i64", F64 "f64",
});

words!(Class, "a class" { Uniform "uniform", Payload "payload", Response "response", Temporary "temporary", });

words!(MessageKind, "a kind of message" { Read "read", Write "write", });

words!(
    /// All but `Move` and `Not` work on `f32`.
    Unary, "an operation" {
    /// Converts to the destination's type. A float is cut toward zero and clamped, and NaN gives 0.
    Move "mov",
    Not "bitwise_not",
    RoundDown "round_down",
    RoundUp "round_up",
    RoundEven "round_even",
    RoundZero "round_zero",
    Reciprocal "reciprocal",
    SquareRoot "square_root",
    ReciprocalRoot "reciprocal_root",
    Log2 "log2",
    Exp2 "exp2",
    Sine "sine",
    Cosine "cosine",
});

words!(Binary, "an operation" {
    Add "add",
    Multiply "multiply",
    And "bitwise_and",
    Or "bitwise_or",
    Xor "bitwise_xor",
    /// Shifts use the low five bits of the count.
    ShiftLeft "shift_left",
    ShiftRight "shift_right",
    /// Integers are cut toward zero. An unsigned quotient or remainder by 0 is all ones.
    Divide "divide",
    /// Flint's own name for `Divide` on integers.
    Quotient "integer_quotient",
    /// It has the sign of the first source. On floats it is exact, as C's `fmodf` is.
    Remainder "remainder",
    /// With one NaN, these give the other source.
    Minimum "minimum",
    Maximum "maximum",
    /// The first source's absolute value to the power of the second, on `f32`.
    Power "power",
    /// The first source where the instruction's predicate holds, and the second in the other active lanes.
    Select "select",
    /// The first source times the low 16 bits of the second.
    MultiplyWord "multiply_word",
});

words!(
    /// With a NaN, only `NotEqual` holds.
    Comparison, "a comparison" {
    Equal "cmp_equal", NotEqual "cmp_not_equal", Less "cmp_less_than", LessOrEqual "cmp_less_or_equal",
    Greater "cmp_greater_than", GreaterOrEqual "cmp_greater_or_equal",
});

impl Width {
    pub fn lanes(self) -> u32 {
        1 << self as u32
    }
}

impl Type {
    pub fn bytes(self) -> u32 {
        match self {
            Type::U8 | Type::I8 => 1,
            Type::U16 | Type::I16 | Type::F16 => 2,
            Type::U32 | Type::I32 | Type::F32 => 4,
            Type::U64 | Type::I64 | Type::F64 => 8,
        }
    }

    pub fn is_32_bit(self) -> bool {
        self.bytes() == 4
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::F16 | Type::F32 | Type::F64)
    }

    pub fn is_signed_integer(self) -> bool {
        matches!(self, Type::I8 | Type::I16 | Type::I32 | Type::I64)
    }
}
