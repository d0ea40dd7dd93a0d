//! How much a column holds.

/// How full one component's column is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColumnStats {
    /// The component, as it was listed.
    pub name: &'static str,
    /// The number of entities that have it.
    pub len: usize,
    /// The memory that the column holds, without what its values own.
    pub bytes: usize,
}
