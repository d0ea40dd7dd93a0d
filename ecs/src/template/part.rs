//! One component of a template, checked and ready to be made.

use std::any::Any;
use std::boxed::Box;
use std::sync::Arc;
use std::vec;
use std::vec::Vec;

use super::expand::{Field, Layer};
use crate::EntityBuilder;
use crate::data::__private::Prototype;
use crate::data::{ComponentData, DataWorld};
use crate::value::read::view::View;
use crate::value::read::{self, Lessons};
use crate::value::{Value, ValueError};

/// The quickest way to make more of a component.
enum Make {
    /// Each entity gets a default of its own, since it may be a fresh id.
    Default,
    Clone(Box<dyn Prototype>),
    Read(Lessons),
}

pub(super) struct Part<W: DataWorld> {
    pub component: ComponentData<W>,
    /// From the template's own down to the default.
    layers: Vec<Arc<Layer>>,
    make: Make,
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
        let mut buffer = component.buffer();
        let is_blank = |layer: &Arc<Layer>| View::new(&layer.value, false).is_blank();
        let make = if layers.iter().rev().skip(1).all(is_blank) && buffer.push_default() {
            Make::Default
        } else {
            let lessons = read::read(&values(&layers), &mut *buffer);
            let lessons = lessons.map_err(|error| error.inside(component.name()))?;
            buffer.pop_prototype().map_or(Make::Read(lessons), Make::Clone)
        };
        Ok(Self { component, layers, make })
    }

    fn make(&self) -> Result<Box<dyn Any>, ValueError> {
        if let Make::Clone(prototype) = &self.make {
            return Ok((**prototype).make());
        }
        let mut buffer = self.component.buffer();
        match &self.make {
            Make::Read(lessons) => read::reread(&values(&self.layers), lessons, &mut *buffer)?,
            _ => _ = buffer.push_default(),
        }
        Ok(buffer.pop())
    }

    pub fn add_to(
        &self,
        builder: &mut EntityBuilder<W>,
        expand: Option<&mut (dyn FnMut(&Field) -> Value + '_)>,
    ) -> Result<(), ValueError> {
        let Some(expand) = expand.filter(|_| self.layers.iter().any(|layer| layer.has_claims()))
        else {
            let value = self.make().map_err(|error| error.inside(self.component.name()))?;
            builder.insert_boxed(self.component.index(), value);
            return Ok(());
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
