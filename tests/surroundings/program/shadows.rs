//! Namesakes of what generated code might reach for.

#![expect(non_camel_case_types, unused_macros, reason = "these exist to be in the way")]

macro_rules! shadow {
    (types: $($type:ident)*; modules: $($module:ident)*; macros: $($macro:ident)*;) => {
        $(pub struct $type;)*
        $(pub mod $module {})*
        $(macro_rules! $macro { () => {}; })*
    };
}

shadow! {
    types:
        bool str u8 u64 usize Option Some None Result Ok Err Box Vec String PhantomData
        Sized Send Sync Copy Clone Default Drop Fn FnMut FnOnce From Into Iterator
        Entity Store Step Access Schema Component Digest T B W C value store;
    modules: core alloc std ecs serde;
    macros: offset_of concat stringify vec matches unreachable debug_assert;
}
