//! Finding and visiting the entities that have some components.
//!
//! Terms, filters and system parameters share one trait, in [`param`]. Each of the [`terms`] has a
//! [`fetch`], which finds its values, and says which slots to [`select`]. A [`Query`] cuts those into
//! [`spans`], and [`iter`] has the loops over them.

#[expect(unsafe_code)]
mod extras;
#[expect(unsafe_code)]
mod fetch;
mod filter;
#[expect(unsafe_code)]
mod iter;
#[expect(unsafe_code)]
mod param;
#[expect(unsafe_code)]
mod query;
mod rest;
mod select;
mod slices;
mod spans;
#[expect(unsafe_code)]
mod terms;
mod tracked;

pub use extras::{Has, Ref, Single};
pub(crate) use fetch::{Handles, Held};
pub use fetch::{Read, Write, field};
pub use filter::{Added, Changed, IncludeDisabled, Or, With, Without};
pub use iter::QueryIter;
pub(crate) use iter::{Matcher, fold_matches, visit};
pub use param::{
    BlockOf, Constant, Env, Fetch, LocalPolicy, Once, State, SystemParam, SystemParamIn, Varying,
    fetch_once,
};
pub use query::Query;
pub use rest::Rest;
pub use slices::Slices;
pub(crate) use spans::{ALL_BLOCKS, BlockCursor};
pub use terms::{QueryData, QueryFilter, ReadOnlyQueryData, SliceData};
pub use terms::{assert_read_only, read_access, write_access};
pub use tracked::Mut;
