use super::{Codec, Integer, Miss, Scope, Site, Value};
use crate::Cursor;
use opscope_model::wording::signed_hex;

/// A place in the code, written as a label or an address and stored as a distance.
pub struct Target {
    pub distance: Integer,
    /// Bytes from the instruction to the place that the distance counts from.
    pub origin: u64,
}

impl Target {
    fn start(&self, address: u64) -> i128 {
        i128::from(address) + i128::from(self.origin)
    }
}

impl Codec for Target {
    fn print(&self, value: Value, site: &Site, out: &mut String) -> Option<u64> {
        let target = self.start(site.address) + self.distance.number(value);
        out.push_str(&(site.label)(target).unwrap_or_else(|| signed_hex(target)));
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let (target, start) = (scope.target(cursor)?, self.start(scope.address()));
        let (least, greatest) = self.distance.range(width);
        if !(start + least..=start + greatest).contains(&target) {
            let [target, least, greatest] = [target, start + least, start + greatest].map(signed_hex);
            return Err(Miss::unfit(format!("{target} is out of reach: from here the range is {least} to {greatest}")));
        }
        self.distance.store(target - start, width)
    }

    fn example(&self, width: u32, small: u64) -> u64 {
        self.distance.store(i128::from(small) * 16, width).unwrap_or(0)
    }

    fn kind(&self) -> &'static str {
        "a label or an address"
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        let (start, distance) = (self.start(site.address), self.distance.number(value));
        let sign = if distance < 0 { '-' } else { '+' };
        format!("{start:#x} {sign} {:#x} = {}", distance.abs(), signed_hex(start + distance))
    }
}
