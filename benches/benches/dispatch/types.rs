//! What a run-time ECS looks its columns and resources up in.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::marker::PhantomData;

use rustc_hash::FxBuildHasher;

/// Stands for a column in the registry, and carries its borrow flag.
pub struct Column<T>(PhantomData<T>);

#[derive(Default)]
pub struct Types(HashMap<TypeId, Box<dyn Any>, FxBuildHasher>);

impl Types {
    pub fn register<T: 'static>(&mut self, value: T) {
        self.0.insert(TypeId::of::<T>(), Box::new(RefCell::new(value)));
    }

    pub fn register_column<T: 'static>(&mut self) {
        self.register(Column::<T>(PhantomData));
    }

    pub fn cell<T: 'static>(&self) -> &RefCell<T> {
        self.0[&TypeId::of::<T>()].downcast_ref().unwrap()
    }
}

pub type System = Box<dyn Fn(&Types)>;
