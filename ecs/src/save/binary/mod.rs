//! The binary encoding. `docs/formats.md` gives its layout.

mod format_1;
mod layout;
mod names;
mod read;
mod tagged;
mod write;

pub(super) use read::read;
pub(super) use write::write;

use crate::codec::Fault;

/// How many items a section may have for each of its bytes, beyond the first 65,536. An item can
/// take no bytes at all, so a count is not bounded by the file's length.
const ITEMS_PER_BYTE: usize = 64;

/// How many more items a section may have.
struct Allowance(usize);

impl Allowance {
    fn new(bytes: usize) -> Self {
        Self(bytes.saturating_add(1024).saturating_mul(ITEMS_PER_BYTE))
    }

    fn spend(&mut self) -> Result<(), Fault> {
        let why = "a collection claims far more items than there are bytes";
        self.0.checked_sub(1).map(|left| self.0 = left).ok_or_else(|| Fault::new(why))
    }
}

#[cold]
fn broken() -> Fault {
    Fault::new("the values end too soon, or are broken")
}
