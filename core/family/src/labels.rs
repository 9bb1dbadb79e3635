use opscope_source::Module;
use std::collections::BTreeMap;

/// Names for addresses in one section.
#[derive(Default)]
pub struct Labels(BTreeMap<i128, String>);

impl Labels {
    /// The labels that a source defined in a section.
    pub fn of_section(module: &Module, section: usize) -> Labels {
        let symbols = module.symbols.iter().filter(|symbol| symbol.section == Some(section));
        Labels(symbols.map(|symbol| (symbol.value.into(), symbol.name.clone())).collect())
    }

    /// Numbers `addresses` in order, going on from `next`, so that the kernels of one listing share no label.
    pub fn numbered(prefix: &str, addresses: impl IntoIterator<Item = i128>, next: &mut usize) -> Labels {
        let mut labels: BTreeMap<_, _> = addresses.into_iter().map(|address| (address, String::new())).collect();
        for name in labels.values_mut() {
            *name = format!("{prefix}{next}");
            *next += 1;
        }
        Labels(labels)
    }

    pub fn named(addresses: impl IntoIterator<Item = i128>, name: impl Fn(i128) -> String) -> Labels {
        Labels(addresses.into_iter().map(|address| (address, name(address))).collect())
    }

    pub fn addresses(&self) -> impl Iterator<Item = i128> {
        self.0.keys().copied()
    }

    pub fn at(&self, address: i128) -> Option<&str> {
        self.0.get(&address).map(String::as_str)
    }
}
