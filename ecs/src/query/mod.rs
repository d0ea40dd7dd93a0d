//! Finding and visiting the entities that have some components.

#[expect(unsafe_code)]
mod fetch;
mod filter;
#[expect(unsafe_code)]
mod handle;
#[expect(unsafe_code)]
mod iter;
#[expect(unsafe_code)]
mod kernel;
#[expect(unsafe_code)]
mod matcher;
mod rest;
mod scout;
mod slices;
#[expect(unsafe_code)]
mod terms;
mod tracked;

pub(crate) use fetch::Handles;
pub use fetch::{Read, Write, field};
pub use filter::{Added, Changed, IncludeDisabled, Or, With, Without};
pub use handle::Query;
pub use iter::QueryIter;
pub(crate) use iter::visit;
pub(crate) use kernel::fold_matches;
pub(crate) use matcher::{ALL_BLOCKS, Matcher};
pub use rest::Rest;
pub use slices::Slices;
pub use terms::{QueryData, QueryFilter, ReadOnlyQueryData, SliceData};
pub use terms::{assert_read_only, read_access, write_access};
pub use tracked::Mut;
