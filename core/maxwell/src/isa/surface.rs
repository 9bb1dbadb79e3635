//! Loads, stores and atomics on images that are addressed by coordinates.

use super::atomic::{OLD_VALUE, OPERAND, OPERATION};
use super::memory::{LOAD_CACHE, SIZE, SPARSE, STORE_CACHE, size_length};
use super::prelude::*;

const SHAPE: Field = names(
    "shape",
    bits(33, 35),
    "The shape of the surface.",
    &[
        (0, ".1D", ""),
        (1, ".1D_BUFFER", "a linear buffer"),
        (2, ".1D_ARRAY", "an array of 1D surfaces"),
        (3, ".2D", ""),
        (4, ".2D_ARRAY", "an array of 2D surfaces"),
        (5, ".3D", ""),
    ],
);
const BOUNDS: Field = names(
    "clamp",
    bits(49, 50),
    "What happens to an access outside the surface.",
    &[
        (0, ".IGN", "a load gives zero and a store is dropped"),
        (1, "", "it moves to the nearest edge"),
        (1, ".NEAR", ""),
        (2, ".TRAP", "it traps"),
    ],
);
const FORMAT: Field = names(
    "format",
    bit(52),
    "Whether the data is converted by the surface's format.",
    &[(0, ".P", "formatted pixels"), (1, ".D", "raw data")],
);
const CHANNELS: Field = names(
    "channels",
    bits(20, 23),
    "The channels that are read or written.",
    &[
        (1, ".R", ""),
        (2, ".G", ""),
        (3, ".RG", ""),
        (4, ".B", ""),
        (5, ".RB", ""),
        (6, ".GB", ""),
        (7, ".RGB", ""),
        (8, ".A", ""),
        (9, ".RA", ""),
        (10, ".GA", ""),
        (11, ".RGA", ""),
        (12, ".BA", ""),
        (13, ".RBA", ""),
        (14, ".GBA", ""),
        (15, "", "RGBA"),
        (15, ".RGBA", ""),
    ],
);
const BYTE_ADDRESS: Field = flag(".BA", 23, "Counts the x coordinate in bytes instead of elements.");
const INDEX: Field = number("surface", 36, 48, "Where the surface's handle is in a constant bank, counted in words.");
const HANDLE: Field = RC.doc("The register that holds the surface's handle.");

const fn types(fourth: Name) -> [Name; 9] {
    [
        (0, "", "unsigned, 32 bits"),
        (0, ".U32", ""),
        (1, ".S32", "signed, 32 bits"),
        (2, ".U64", "unsigned, 64 bits"),
        (3, ".F32.FTZ.RN", "32-bit float"),
        (5, ".S64", "signed, 64 bits"),
        (6, ".SD32", "32 bits, signed as the surface's format says"),
        (7, ".SD64", "64 bits, signed as the surface's format says"),
        fourth,
    ]
}

fn data_type(sm: Sm) -> Field {
    const MAXWELL: &[Name] = &types((4, ".F16x2.FTZ.RN", "two 16-bit floats"));
    let types: &[Name] = match sm {
        Sm::Sm50 => &MAXWELL[..8],
        Sm::Sm52 | Sm::Sm53 => MAXWELL,
        _ => const { &types((4, ".F16x2.RN", "two 16-bit floats")) },
    };
    names("type", bits(20, 22), "The type of the value in the surface.", types)
}

fn coordinates() -> Node {
    seq!["[", RA.doc("The first of the registers that hold the coordinates."), "]"]
}

fn surface() -> Node {
    register_or_number("handle kind", 51, HANDLE, INDEX)
}

/// `formatted` with `.P`, and `raw` with `.D`.
fn by_format(formatted: impl Into<Node>, raw: impl Into<Node>) -> Node {
    either![seq![FORMAT.is(0), formatted.into()], seq![FORMAT.is(1), raw.into()]]
}

fn type_length(data_type: u64) -> u8 {
    1 + u8::from(matches!(data_type, 2 | 5 | 7))
}

impl Row {
    fn takes_coordinates(&mut self) -> &mut Row {
        self.spans(&[RA], SHAPE.bits, |shape| [1, 1, 2, 2, 3, 3, 1, 1][shape as usize & 7])
    }

    fn transfers(&mut self) -> &mut Row {
        let length = |data: u64| if data >> 4 == 0 { data.count_ones() as u8 } else { size_length(data & 7) };
        self.takes_coordinates().spans(&[DATA], CHANNELS.bits.and(52, 52), length)
    }
}

pub fn add(isa: &mut Isa) {
    let byte_address = || by_format("", BYTE_ADDRESS);
    let sparse = (isa.sm >= Sm::Sm52).then(|| leading(SPARSE.at(30), 0));
    isa.form("SULD", code(0xeb00, 0xffe0), "Loads from a surface.")
        .accesses(Load(Space::Global))
        .transfers()
        .modifiers(nodes![FORMAT, byte_address(), SHAPE, LOAD_CACHE.at(24), by_format(CHANNELS, SIZE.at(20)), BOUNDS])
        .operands(nodes![seq![sparse, RD], coordinates(), surface()]);
    isa.form("SUST", code(0xeb20, 0xffe0), "Stores to a surface.")
        .accesses(Store(Space::Global))
        .transfers()
        .modifiers(nodes![FORMAT, byte_address(), SHAPE, STORE_CACHE.at(24), by_format(CHANNELS, SIZE.at(20)), BOUNDS])
        .operands(nodes![coordinates(), DATA, surface()]);
    let data_type = data_type(isa.sm);
    isa.form("SURED", code(0xeb40, 0xffe0), "Changes a value in a surface in one step, and returns nothing.")
        .accesses(Store(Space::Global))
        .takes_coordinates()
        .spans(&[DATA], data_type.bits, type_length)
        .modifiers(nodes![
            FORMAT,
            byte_address(),
            SHAPE,
            OPERATION.over(bits(24, 26)),
            by_format("", data_type),
            BOUNDS
        ])
        .operands(nodes![coordinates(), DATA, surface()]);
    atomics(isa, data_type);
}

fn atomics(isa: &mut Isa, data_type: Field) {
    let (change, swap) = (Node::from(OPERATION.at(29)), Node::from(".CAS"));
    let formatted_swap = Node::from(OPERATION.at(29).with_names(&[(0, ".CAS", "compare and swap")]));
    let swap_sparse = Some(if isa.sm >= Sm::Sm52 { leading(SPARSE.at(30), 0) } else { SPARSE.at(30).is(0) });
    let mut forms = vec![
        (code(0xea00, 0xffc0).variant("raw data, indexed"), &change, Some(51), None, INDEX.into()),
        (code(0xea70, 0xfff8).variant("raw data, bindless"), &change, Some(36), None, HANDLE.into()),
        (code(0xea60, 0xfff0).variant("formatted"), &change, None, None, surface()),
        (
            code(0xea80, 0xffc0).variant("raw compare and swap, indexed"),
            &swap,
            Some(51),
            swap_sparse.clone(),
            INDEX.into(),
        ),
        (code(0xead0, 0xfff8).variant("raw compare and swap, bindless"), &swap, Some(36), swap_sparse, HANDLE.into()),
        (code(0xeac0, 0xfff0).variant("formatted compare and swap"), &formatted_swap, None, None, surface()),
    ];
    if isa.sm >= Sm::Sm52 {
        let sparse = Some(seq![SPARSE.at(51), ", "]);
        forms.push((code(0xeb80, 0xffc0).variant("sparse form"), &change, Some(36), sparse, HANDLE.into()));
    }
    for (code, operation, type_at, sparse, surface) in forms {
        let format = if type_at.is_some() { ".D" } else { ".P" };
        let (byte_address, data_type) = (type_at.map(|_| BYTE_ADDRESS.at(28)), type_at.map(|low| data_type.at(low)));
        let type_bits = data_type.map_or(SHAPE.bits, |data_type| data_type.bits);
        let typed: &[Field] = if type_at.is_some() { &[OLD_VALUE, OPERAND] } else { &[] };
        let swapped: &[Field] = if std::ptr::eq(operation, &change) { &[] } else { &[OPERAND] };
        isa.form("SUATOM", code, "Changes a value in a surface in one step, and returns the old value.")
            .accesses(Store(Space::Global))
            .takes_coordinates()
            .spans(typed, type_bits, type_length)
            .spans(swapped, type_bits, if type_at.is_some() { |data_type| 2 * type_length(data_type) } else { |_| 2 })
            .modifiers(nodes![format, byte_address, SHAPE, operation.clone(), data_type, BOUNDS])
            .operands(nodes![seq![sparse, OLD_VALUE], coordinates(), OPERAND, surface]);
    }
}
