//! Finding and visiting the entities that have some components.
//!
//! Terms, filters and system parameters share one trait, in [`param`]. Each of the [`terms`] has a
//! [`fetch`], which gives the matching slots of a block. [`iter`] walks those for a [`Query`].

#[expect(unsafe_code)]
mod fetch;
mod filter;
#[expect(unsafe_code)]
mod iter;
#[expect(unsafe_code)]
mod param;
mod prefetch;
#[expect(unsafe_code)]
mod query;
#[expect(unsafe_code)]
mod terms;
mod tracked;

pub(crate) use fetch::Handles;
pub use fetch::{Read, Write, field};
pub use filter::{Added, Changed, IncludeDisabled, Or, With, Without};
pub use iter::QueryIter;
pub(crate) use iter::{ALL_BLOCKS, Matcher, for_each_match, visit};
pub use param::{
    BlockOf, Constant, Env, LocalPolicy, State, SystemParam, SystemParamIn, fetch_once,
};
pub(crate) use prefetch::CACHED_BLOCKS;
pub use query::{Query, Rest, Slices};
pub use terms::{QueryData, QueryFilter, ReadOnlyQueryData, SliceData};
pub use terms::{assert_read_only, read_access, write_access};
pub use tracked::Mut;
