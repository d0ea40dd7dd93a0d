//! Raw memory, behind safe interfaces.

mod region;
mod table;

pub(super) use region::{Carver, Region, array_of, dangling};
pub(super) use table::Table;
