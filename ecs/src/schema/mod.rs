//! What `world!` and `group!` declare, and the errors that const code raises about it.

mod compile_errors;
mod probe;
#[expect(unsafe_code)]
mod schema;
#[expect(unsafe_code)]
mod signature;

pub use compile_errors::check_reactions;
pub(crate) use compile_errors::{check_access, check_bundle, check_call, refuse, require, spell};
pub use probe::{Abilities, Findings, Lacks, LacksHandles, Probe, ProbeHandles, TypedHandles};
pub use schema::{
    Columns, EventIn, Group, GroupIn, Hooked, In, Includes, LinkIn, Marked, OptionIn, Place,
    ResourceIn, Schema, StateIn, Wired, column_room,
};
pub use signature::{Narrowest, Signature, Width, signature_bytes};
