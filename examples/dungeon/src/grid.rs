//! Places on the map, and the geometry of moving and seeing between them.

use std::collections::{BTreeSet, VecDeque};

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

/// Where something stands. It is indexed, so `Lookup<Tile>` tells what stands there.
#[derive(
    Component,
    Data,
    Rollback,
    Serialize,
    Deserialize,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
)]
#[component(index)]
pub struct Tile {
    /// The column. It is narrow so that no sum of distances can overflow an `i32`.
    pub x: i16,
    /// The row, counted southwards.
    pub y: i16,
}

/// A way to step.
#[derive(Rollback, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs)]
pub enum Direction {
    North,
    West,
    South,
    East,
}

impl Direction {
    /// All four.
    pub const ALL: [Self; 4] = [Self::North, Self::West, Self::South, Self::East];
}

impl Tile {
    /// The tile in column `x` and row `y`.
    pub const fn new(x: i16, y: i16) -> Self {
        Self { x, y }
    }

    /// The tile that is `x` to the east and `y` to the south.
    pub fn offset(self, x: i16, y: i16) -> Self {
        Self::new(self.x.saturating_add(x), self.y.saturating_add(y))
    }

    /// The neighbour in a direction.
    pub fn step(self, direction: Direction) -> Self {
        match direction {
            Direction::North => self.offset(0, -1),
            Direction::West => self.offset(-1, 0),
            Direction::South => self.offset(0, 1),
            Direction::East => self.offset(1, 0),
        }
    }

    /// The square of tiles that reaches `radius` to each side, row by row.
    pub fn square(self, radius: i16) -> impl Iterator<Item = Self> {
        (-radius..=radius).flat_map(move |y| (-radius..=radius).map(move |x| self.offset(x, y)))
    }

    /// The distance as the crow flies, rounded down.
    pub fn distance(self, other: Self) -> u32 {
        let [x, y] = [self.x.abs_diff(other.x), self.y.abs_diff(other.y)].map(u64::from);
        (x * x + y * y).isqrt() as u32
    }

    /// Whether all tiles between this and `other` are clear. The answer is the same both ways.
    pub fn sees(self, other: Self, is_clear: impl Fn(Self) -> bool) -> bool {
        let steps = i64::from(self.x.abs_diff(other.x).max(self.y.abs_diff(other.y)));
        // A line that runs exactly between two tiles may take either side.
        [steps - 1, steps].into_iter().any(|rounding| {
            (1..steps).all(|step| {
                let along = |from: i16, to: i16| {
                    let sum = i64::from(from) * (steps - step) + i64::from(to) * step;
                    (2 * sum + rounding).div_euclid(2 * steps) as i16
                };
                is_clear(Self::new(along(self.x, other.x), along(self.y, other.y)))
            })
        })
    }

    /// The first step of a shortest way to a goal, which itself need not be free. Only finitely
    /// many tiles may be free.
    pub fn route(
        self,
        is_goal: impl Fn(Self) -> bool,
        is_free: impl Fn(Self) -> bool,
    ) -> Option<Direction> {
        let mut reached = BTreeSet::from([self]);
        let mut frontier = VecDeque::from(Direction::ALL.map(|first| (self.step(first), first)));
        while let Some((tile, first)) = frontier.pop_front() {
            if !reached.insert(tile) {
                continue;
            } else if is_goal(tile) {
                return Some(first);
            } else if is_free(tile) {
                frontier.extend(Direction::ALL.map(|next| (tile.step(next), first)));
            }
        }
        None
    }
}

/// A value for each tile of a map. Beyond its edge all values are the default.
#[derive(Rollback, Serialize, Deserialize, Debug, Default)]
#[serde(transparent)]
pub struct Grid<T>(Vec<Vec<T>>);

impl<T: Copy + Default> Grid<T> {
    /// The value at `tile`.
    pub fn get(&self, tile: Tile) -> T {
        let value =
            || self.0.get(usize::try_from(tile.y).ok()?)?.get(usize::try_from(tile.x).ok()?);
        value().copied().unwrap_or_default()
    }

    /// Sets the value at `tile`, growing to the south and east if need be.
    pub fn set(&mut self, tile: Tile, value: T) {
        let (Ok(x), Ok(y)) = (usize::try_from(tile.x), usize::try_from(tile.y)) else { return };
        self.0.resize_with(self.0.len().max(y + 1), Vec::new);
        let row = &mut self.0[y];
        row.resize(row.len().max(x + 1), T::default());
        row[x] = value;
    }

    /// Every tile with its value, row by row.
    pub fn iter(&self) -> impl Iterator<Item = (Tile, T)> {
        let rows = self.0.iter().zip(0..i16::MAX);
        rows.flat_map(|(row, y)| (0..i16::MAX).zip(row).map(move |(x, &it)| (Tile::new(x, y), it)))
    }

    /// Every value, to be changed.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ORIGIN: Tile = Tile::new(0, 0);

    #[test]
    fn sight_is_mutual_and_stops_at_obstacles() {
        let is_clear = |tile: Tile| (tile.x * 3 + tile.y * 5).rem_euclid(7) != 1;
        for tile in ORIGIN.square(6) {
            assert_eq!(ORIGIN.sees(tile, is_clear), tile.sees(ORIGIN, is_clear), "{tile:?}");
        }
        assert!(ORIGIN.sees(Tile::new(5, 0), is_clear), "the obstacle itself is seen");
        assert!(!ORIGIN.sees(Tile::new(6, 0), is_clear));
    }

    #[test]
    fn a_route_goes_round_a_wall_or_does_not_exist() {
        let goal = |tile| tile == Tile::new(2, 0);
        let room =
            |gap| move |tile: Tile| tile.distance(ORIGIN) < 5 && (tile.x != 1 || tile.y == gap);
        assert_eq!(ORIGIN.route(goal, room(2)), Some(Direction::South));
        assert_eq!(ORIGIN.route(goal, room(99)), None);
    }
}
