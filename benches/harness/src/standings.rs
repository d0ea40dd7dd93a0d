//! The comparison's results, and their tables.

use std::collections::HashSet;

use crate::{Contender, Role, Table, Workload, figure};

/// The times of one workload.
#[derive(Debug)]
pub struct Row {
    pub(crate) workload: Workload,
    pub(crate) cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    pub library: &'static str,
    pub role: Role,
    /// For each item handled.
    pub nanoseconds: f64,
}

/// Our time beside a rival's.
pub(crate) struct Duel {
    pub ours: Cell,
    pub rival: Cell,
}

impl Duel {
    pub fn lead(&self) -> f64 {
        self.rival.nanoseconds / self.ours.nanoseconds
    }
}

impl Row {
    /// The libraries that took part.
    pub fn libraries(&self) -> impl Iterator<Item = &'static str> {
        self.cells.iter().map(|cell| cell.library)
    }

    pub(crate) fn against_fastest_peer(&self) -> Option<Duel> {
        self.duel(Role::Subject, &[Role::Peer, Role::PeerForLoop])
    }

    fn duel(&self, ours: Role, rivals: &[Role]) -> Option<Duel> {
        let fastest = |roles: &[Role]| {
            let cells = self.cells.iter().filter(|cell| roles.contains(&cell.role));
            cells.copied().min_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds))
        };
        Some(Duel { ours: fastest(&[ours])?, rival: fastest(rivals)? })
    }
}

pub(crate) fn markdown(rows: &[Row], contenders: &[Contender]) -> String {
    let leads = duels(
        "Fastest peer",
        rows.iter().filter_map(|row| Some((row, row.against_fastest_peer()?))),
    );
    let for_loops = duels(
        "Peer",
        rows.iter()
            .filter_map(|row| Some((row, row.duel(Role::SubjectForLoop, &[Role::PeerForLoop])?))),
    );
    let sections = [
        ("The lead is the fastest peer's time over ours; below 1, the peer wins.", leads),
        ("Plain `for` loops on both sides:", for_loops),
        ("Nanoseconds for each item handled:", Some(times(rows, contenders))),
    ];
    let sections = sections
        .into_iter()
        .filter_map(|(caption, table)| Some(format!("{caption}\n\n{}", table?)));
    sections.collect::<Vec<_>>().join("\n")
}

fn duels<'a>(rival: &str, duels: impl Iterator<Item = (&'a Row, Duel)>) -> Option<Table> {
    let mut duels = duels.peekable();
    duels.peek()?;
    let mut table = Table::new(["Workload", "ecs, ns", rival, "Peer, ns", "Lead"]);
    for (row, duel) in duels {
        table.row([
            row.workload.name().into(),
            figure(duel.ours.nanoseconds),
            duel.rival.library.into(),
            figure(duel.rival.nanoseconds),
            figure(duel.lead()),
        ]);
    }
    Some(table)
}

fn times(rows: &[Row], contenders: &[Contender]) -> Table {
    let names = distinct(contenders.iter().map(|contender| contender.name));
    let names = || names.iter().copied();
    let mut table = Table::new(["Workload"].into_iter().chain(names()));
    for row in rows {
        let times = names().map(|name| {
            let cell = row.cells.iter().find(|cell| cell.library == name);
            cell.map_or("-".into(), |cell| figure(cell.nanoseconds))
        });
        table.row([row.workload.name().into()].into_iter().chain(times));
    }
    table
}

/// The names without their repeats, in order.
pub(crate) fn distinct(names: impl Iterator<Item = &'static str>) -> Vec<&'static str> {
    let mut seen = HashSet::new();
    names.filter(|&name| seen.insert(name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lead_is_over_the_fastest_ranked_peer() {
        let cells = [
            ("ours", Role::Subject, 2.0),
            ("slow", Role::Peer, 9.0),
            ("fast", Role::Peer, 3.0),
            ("unranked", Role::Unranked, 1.0),
        ];
        let cells = cells.map(|(library, role, nanoseconds)| Cell { library, role, nanoseconds });
        let row = Row { workload: Workload::Game, cells: cells.into() };
        let duel = row.against_fastest_peer().unwrap();
        assert_eq!((duel.rival.library, duel.lead()), ("fast", 1.5));
    }
}
