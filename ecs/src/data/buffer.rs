//! What templates and scripts need of a component's type. Nothing else in them is compiled for each.

use std::any::Any;
use std::boxed::Box;
use std::vec::Vec;

use super::probe::Prototype;
use super::{ComponentVisitor, Data};
use crate::In;
use crate::codec::Values;

/// Values of one `Data` type.
pub(crate) trait Buffer: Values {
    /// Adds the default value, and says whether there is one.
    fn push_default(&mut self) -> bool;

    fn pop(&mut self) -> Box<dyn Any>;

    /// Takes the last value, if it can be cloned from any thread.
    #[cfg_attr(not(any(feature = "xml", feature = "json", feature = "ron")), expect(dead_code))]
    fn pop_prototype(&mut self) -> Option<Box<dyn Prototype>>;
}

impl<T: Data> Buffer for Vec<T> {
    fn push_default(&mut self) -> bool {
        let Some(default) = T::DEFAULT else { return false };
        self.push(default());
        true
    }

    fn pop(&mut self) -> Box<dyn Any> {
        Box::new(take_last(self))
    }

    fn pop_prototype(&mut self) -> Option<Box<dyn Prototype>> {
        Some(T::PROTOTYPE?(take_last(self)))
    }
}

#[inline(never)]
fn take_last<T>(values: &mut Vec<T>) -> T {
    let Some(value) = values.pop() else { unreachable!("a value was added") };
    value
}

pub(super) struct NewBuffer;

impl<W> ComponentVisitor<W> for NewBuffer {
    type Output = Box<dyn Buffer>;

    fn visit<T: Data + In<W>>(self) -> Self::Output {
        Box::new(Vec::<T>::new())
    }
}
