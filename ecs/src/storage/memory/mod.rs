//! Raw memory, behind safe interfaces.

#[expect(unsafe_code)]
mod region;
#[expect(unsafe_code)]
mod table;

pub(super) use region::{Carver, Region, array_of, dangling};
pub(super) use table::Table;
