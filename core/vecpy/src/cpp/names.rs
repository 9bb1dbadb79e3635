//! Names for C++ that keep the user's spelling wherever C++ allows it.

use std::collections::HashSet;

/// Keywords, macros in lower case, and what the generated code itself calls things.
const RESERVED: &str = "alignas alignof and_eq asm auto bitand bitor bool case catch char co_await co_return co_yield \
    compl concept const const_cast consteval constexpr constinit decltype default delete do double dynamic_cast enum \
    explicit export extern false float friend goto i386 inline int linux long module mutable namespace new noexcept \
    not_eq nullptr operator or_eq private protected public register reinterpret_cast requires short signed sizeof \
    static static_assert static_cast struct switch template this thread_local throw true typedef typeid typename \
    typeof union unix unsigned using virtual void volatile xor xor_eq errno math_errhandling sched_priority stderr \
    stdin stdout alloca offsetof issubnormal htobe16 htobe32 htobe64 htole16 htole32 htole64 be16toh be32toh be64toh \
    le16toh le32toh le64toh N KernelArgs args index";

/// What the C headers and the generated code declare outside any namespace, apart from the families below.
const GLOBAL: &str = "Part a64l abort abs acos acosh aligned_alloc asctime asin asinh atan atan2 atanh atexit atof atoi \
    atol bsearch btowc calloc cbrt ceil clearenv clone copysign cos cosh ctime daddl daylight ddivl dfmal difftime \
    div dmull drem dsqrtl dsubl dysize ecvt erf erfc exit exp exp10 exp2 expm1 fabs fadd fcvt fdim fdiv ffma finite \
    floor fma fmod fmul fpclassify free frexp fromfp fromfpx fsqrt fsub gamma gcvt gmtime grantpt hypot ilogb \
    initstate j0 j1 jn l64a labs lanes ldexp ldiv lgamma llabs lldiv llogb llrint llround localtime log log10 log1p \
    log2 logb lrint lround main malloc modf nan nanosleep nearbyint on_exit open_wmemstream pow pselect ptsname qecvt \
    qfcvt qgcvt qsort quick_exit rand random realloc reallocarray realpath remainder remquo rint round roundeven \
    rpmatch scalar scalb scalbln scalbn secure_getenv select signbit signgam significand sin sincos sinh sqrt srand \
    srandom std system tan tanh tgamma trunc tzname tzset ufromfp ufromfpx uint ulong ungetwc unlockpt unsetenv \
    unshare ushort valloc y0 y1 yn";
const GLOBAL_PREFIXES: &str = "arc4 at_quick canonicalize clock f32 f64 fd_ fget fmax fmin fput fw get is mb mem mk next \
    posix_ program_ pthread_ put sched_ set str sw time totalorder u_ vfw vsw vw wc wmem wprintf wscanf";
/// These make further names out of one in the list, as `sinf` from `sin`.
const GLOBAL_SUFFIXES: &str = "f l f32 f64 f128 f32x f64x";

pub fn has_word(list: &str, word: &str) -> bool {
    list.split(' ').any(|each| each == word)
}

fn is_reserved(name: &str) -> bool {
    let is_capitals = name.len() > 2 && !name.contains(|c: char| c.is_ascii_lowercase());
    let may_be_macro = name.starts_with(|c: char| c.is_ascii_uppercase()) && (is_capitals || name.contains('_'));
    has_word(RESERVED, name) || name.ends_with("_t") || (may_be_macro && !name.ends_with('_'))
}

/// Whether a function of this name could meet a declaration or a keyword.
pub fn is_taken_globally(name: &str) -> bool {
    let stem = name.strip_suffix("_r").unwrap_or(name);
    let mut stems = GLOBAL_SUFFIXES.split(' ').filter_map(|suffix| stem.strip_suffix(suffix)).chain([stem]);
    Names::default().add(name) != name
        || stem.ends_with("48")
        || GLOBAL_PREFIXES.split(' ').any(|prefix| name.starts_with(prefix))
        || stems.any(|stem| has_word(GLOBAL, stem))
}

/// The name with each letter outside ASCII spelled as its code.
pub fn ascii(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii() { c.to_string() } else { format!("u{:04x}", u32::from(c)) }).collect()
}

/// The names in use within a function.
#[derive(Clone, Default)]
pub struct Names {
    taken: HashSet<String>,
    clashes: usize,
}

impl Names {
    /// A name like the wanted one that nothing else has.
    pub fn add(&mut self, wanted: &str) -> String {
        // The compiler owns the names that start with an underscore and a capital, or with `_m` as intrinsics do.
        let stem = if wanted.starts_with('_') { format!("v{}", ascii(wanted)) } else { ascii(wanted) };
        let mut name = stem.clone();
        loop {
            if is_reserved(&name) {
                name.push('_');
            }
            if self.taken.insert(name.clone()) {
                return name;
            }
            self.clashes += 1;
            name = format!("{stem}_{}", self.clashes + 1);
        }
    }
}
