//! One component of a template, checked and ready to be made.

use std::boxed::Box;
use std::sync::Arc;
use std::vec;
use std::vec::Vec;

use super::expand::{Field, Layer};
use crate::data::{ComponentData, ComponentVisitor, Data, DataWorld};
use crate::value::read::view::View;
use crate::value::read::{self};
use crate::value::{Value, ValueError};
use crate::{EntityBuilder, In};

type Make<W> = Box<dyn Fn(&mut EntityBuilder<W>) -> Result<(), ValueError> + Send + Sync>;

pub(super) struct Part<W: DataWorld> {
    pub component: ComponentData<W>,
    /// From the template's own down to the default.
    layers: Vec<Arc<Layer>>,
    make: Make<W>,
}

impl<W: DataWorld> Part<W> {
    /// Puts `layer` over `base`, or over the component's default, and checks the result.
    pub fn new(
        component: ComponentData<W>,
        layer: Layer,
        base: Option<&Self>,
    ) -> Result<Self, ValueError> {
        let mut layers = vec![Arc::new(layer)];
        match base {
            Some(base) => layers.extend_from_slice(&base.layers),
            None => {
                layers.extend(component.default_value()?.map(|value| Arc::new(Layer::plain(value))))
            }
        }
        let make = component.visit(Compile(layers.clone()));
        Ok(Self { component, layers, make: make.map_err(|error| error.inside(component.name()))? })
    }

    pub fn add_to(
        &self,
        builder: &mut EntityBuilder<W>,
        expand: Option<&mut (dyn FnMut(&Field) -> Value + '_)>,
    ) -> Result<(), ValueError> {
        let Some(expand) = expand.filter(|_| self.layers.iter().any(|layer| layer.has_claims()))
        else {
            return (self.make)(builder).map_err(|error| error.inside(self.component.name()));
        };
        let above = |depth| self.layers[..depth].iter().map(|layer: &Arc<Layer>| &**layer);
        let layers = self.layers.iter().enumerate();
        let values: Vec<_> =
            layers.map(|(depth, layer)| layer.expand(above(depth), expand)).collect();
        self.component.add_layers(builder, &Vec::from_iter(&values))
    }
}

fn values(layers: &[Arc<Layer>]) -> Vec<&Value> {
    layers.iter().map(|layer| &layer.value).collect()
}

/// Checks the layers against the type, and chooses the quickest way to make more of it.
struct Compile(Vec<Arc<Layer>>);

impl<W: DataWorld> ComponentVisitor<W> for Compile {
    type Output = Result<Make<W>, ValueError>;

    fn visit<T: Data + In<W>>(self) -> Self::Output {
        fn adding<W: DataWorld, T: In<W>>(
            make: impl Fn() -> Result<T, ValueError> + Send + Sync + 'static,
        ) -> Make<W> {
            Box::new(move |builder| make().map(|value| _ = builder.insert(value)))
        }

        let layers = self.0;
        let is_blank = |layer: &Arc<Layer>| View::new(&layer.value, false).is_blank();
        // Each entity gets a default of its own, since it may be a fresh id.
        if let Some(default) = T::DEFAULT.filter(|_| layers.iter().rev().skip(1).all(is_blank)) {
            return Ok(adding(move || Ok(default())));
        }
        let (value, lessons) = read::read::<T>(&values(&layers))?;
        Ok(match T::PROTOTYPE.map(|prototype| prototype(value)) {
            Some(clone) => adding(move || Ok(clone())),
            None => adding(move || read::reread::<T>(&values(&layers), &lessons)),
        })
    }
}
