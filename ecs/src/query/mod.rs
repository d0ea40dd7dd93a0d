//! Finding and visiting the entities that have some components.

mod data;
mod fetch;
mod filter;
mod handle;
mod iter;
mod kernel;
mod matcher;
mod rest;
mod scout;
mod slices;

pub use data::{Mut, QueryData, ReadOnlyQueryData};
pub use data::{assert_read_only, read_access, write_access};
pub(crate) use fetch::Handles;
pub use fetch::{Read, Write, WriteBlock, field};
pub use filter::{Added, Changed, IncludeDisabled, Or, QueryFilter, With, Without};
pub use handle::Query;
pub use iter::QueryIter;
pub(crate) use iter::visit;
pub(crate) use kernel::fold_matches;
pub(crate) use matcher::{ALL_BLOCKS, Matcher};
pub use rest::Rest;
pub use slices::{SliceData, Slices};
