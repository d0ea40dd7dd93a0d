//! A uniform grid that finds the items near a point.

use glam::Vec2;

/// Items sorted by cell, row by row, so that neighbouring cells of a row form one slice.
pub struct Grid<T> {
    cell_size: f32,
    columns: usize,
    rows: usize,
    /// Where each cell's items begin, and then where the last cell's end.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Clone + Default> Grid<T> {
    pub fn new(size: Vec2, cell_size: f32) -> Self {
        // A border of empty cells gives every other cell eight neighbours.
        let [columns, rows] = (size / cell_size).to_array().map(|cells| cells as usize + 3);
        Self { cell_size, columns, rows, starts: vec![0; columns * rows + 1], items: Vec::new() }
    }

    /// Replaces the items by a counting sort, which calls `items` twice.
    pub fn fill<I: Iterator<Item = (Cell, T)>>(&mut self, items: impl Fn() -> I) {
        let past_border = self.columns + 1;
        self.starts.fill(0);
        items().for_each(|(cell, _)| self.starts[cell.0 as usize + past_border] += 1);

        // Each entry becomes its cell's end, and falls to the start as the cell fills up.
        let mut total = 0;
        for entry in &mut self.starts {
            total += *entry;
            *entry = total;
        }
        self.items.resize(total as usize, T::default());
        items().for_each(|(cell, item)| {
            let start = &mut self.starts[cell.0 as usize + past_border];
            *start -= 1;
            self.items[*start as usize] = item;
        });
    }

    /// The cell that holds a point, or the nearest one.
    pub fn cell_at(&self, point: Vec2) -> Cell {
        let inside = |at: f32, cells: usize| ((at / self.cell_size) as usize).min(cells - 3);
        Cell((inside(point.y, self.rows) * self.columns + inside(point.x, self.columns)) as u32)
    }

    /// The items in a cell and in the eight around it.
    pub fn around(&self, cell: Cell) -> impl Iterator<Item = &T> {
        let corner = cell.0 as usize;
        (0..3).flat_map(move |row| {
            let left = corner + row * self.columns;
            &self.items[self.starts[left] as usize..self.starts[left + 3] as usize]
        })
    }
}

/// A cell of a grid, numbered by its lower left neighbour.
#[derive(ecs::Component, Clone, Copy, Default)]
pub struct Cell(u32);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_within_a_cell_size_is_found_once() {
        let mut random = fastrand::Rng::with_seed(1);
        // Some lie outside the grid.
        let points: Vec<Vec2> =
            (0..200).map(|_| Vec2::new(random.f32(), random.f32()) * 14.0 - 2.0).collect();
        let mut grid = Grid::new(Vec2::new(10.0, 9.0), 2.0);
        let cells: Vec<Cell> = points.iter().map(|&point| grid.cell_at(point)).collect();
        grid.fill(|| cells.iter().copied().zip(points.iter().copied()));

        for (point, &cell) in points.iter().zip(&cells) {
            let is_near = |other: &&Vec2| point.distance(**other) < 2.0;
            assert_eq!(
                grid.around(cell).filter(is_near).count(),
                points.iter().filter(is_near).count()
            );
        }
    }
}
