//! The tab that shows each column's size.

use std::cmp::Reverse;

use ecs::World;
use egui::{Grid, Ui};

use crate::text;

pub(crate) fn show<W: World>(ui: &mut Ui, world: &W) {
    let mut columns = Vec::from_iter(world.column_stats());
    columns.sort_by_key(|column| Reverse(column.bytes));
    let total = columns.iter().map(|column| column.bytes).sum();
    ui.label(format!("{} in all columns, without what the values own", text::bytes(total)));
    Grid::new("columns").striped(true).spacing([24.0, 4.0]).show(ui, |ui| {
        for heading in ["Component", "Values", "Size", "Bytes a value"] {
            ui.strong(heading);
        }
        ui.end_row();
        for column in columns {
            ui.label(column.name);
            ui.monospace(text::count(column.len));
            ui.monospace(text::bytes(column.bytes));
            if column.len > 0 {
                ui.monospace(format!("{:.1}", column.bytes as f64 / column.len as f64));
            }
            ui.end_row();
        }
    });
}
