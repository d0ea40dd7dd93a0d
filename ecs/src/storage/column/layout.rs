//! Where a component's values lie within a block.

use core::alloc::Layout;
use core::any::TypeId;

use super::change_ticks::ChangeTicks;
use crate::component::{Component, Field, Form};
use crate::entity::BLOCK;
use crate::storage::memory::CACHE_LINE;

/// A component's memory layout.
///
/// Typed code passes it as a constant, so the branches on it fold away. Erased code reads it from
/// the world's table. Either way the same functions run.
#[derive(Clone, Copy)]
pub(crate) struct ColumnLayout {
    /// For assertions only: no column is ever found by it.
    pub(crate) type_id: TypeId,
    pub(crate) form: Form,
    pub(crate) value: Layout,
    /// The values or the pointers to them, then the marks. Empty for an untracked tag.
    pub(crate) block: Layout,
    pub(crate) marks_offset: Option<usize>,
}

impl ColumnLayout {
    pub(crate) const fn of<T: Component>() -> Self {
        Self::new(TypeId::of::<T>(), Layout::new::<T>(), T::FORM, T::TRACKED)
    }

    const fn new(type_id: TypeId, value: Layout, form: Form, tracked: bool) -> Self {
        let form = if value.size() == 0 { Form::Dense } else { form };
        let row = if matches!(form, Form::Sparse) { Layout::new::<*mut u8>() } else { value };
        let rows = row.size().saturating_mul(BLOCK);
        let marks = if tracked { size_of::<ChangeTicks>() } else { 0 };
        let align = if row.align() > CACHE_LINE { row.align() } else { CACHE_LINE };
        let Ok(block) = Layout::from_size_align(rows.saturating_add(marks), align) else {
            panic!("the component is too large")
        };
        let marks_offset = if tracked { Some(rows) } else { None };
        Self { type_id, form, value, block: block.pad_to_align(), marks_offset }
    }

    /// Calls `visit` with the offset of each array in a block, and the size of its rows.
    #[inline(always)]
    pub(super) fn arrays(&self, mut visit: impl FnMut(usize, usize)) {
        let whole = [Field {
            offset: 0,
            size: if let Form::Sparse = self.form {
                size_of::<*mut u8>()
            } else {
                self.value.size()
            },
        }];
        let fields = if let Form::Fields(fields) = self.form { fields } else { &whole };
        fields.iter().for_each(|field| visit(field.offset * BLOCK, field.size));
    }

    /// Whether a block is only an array of values, which can carry on in the next.
    pub(super) fn is_one_array(&self) -> bool {
        matches!(self.form, Form::Dense) && self.marks_offset.is_none()
    }

    /// False for a tag that is not tracked.
    #[inline(always)]
    pub(crate) const fn has_memory(&self) -> bool {
        self.block.size() != 0
    }
}
