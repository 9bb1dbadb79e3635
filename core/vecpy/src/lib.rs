//! Python kernels in VecPy's language, compiled to C++ and to Flint IR.
//!
//! This crate is internal to opscope and has no stable API.
