//! The README's table of leads. It is copied from the page, so that the two agree.

use anyhow::Result;
use ecs_bench_harness::{Table, Workload};

use crate::manual;
use crate::section::Section;

const ROWS: [(&str, Workload); 9] = [
    ("A frame of 300 systems on 5,000 entities", Workload::ManySystems),
    ("A mixed game step on 100,000 entities", Workload::Game),
    ("A pass over 10,000 entities", Workload::Iter10k),
    ("A pass over 1,000,000 entities", Workload::Iter1M),
    ("Despawning and respawning", Workload::Churn),
    ("Adding and removing a component", Workload::AddRemove),
    ("A pass over a random half, packed", Workload::IterRandomHalf { packed: true }),
    ("A pass over a random half, not packed", Workload::IterRandomHalf { packed: false }),
    ("A pass over a random 1%, not packed", Workload::IterRandomFew { packed: false }),
];

/// Returns the README with the leads that the page has.
pub fn with_leads(readme: &str, page: &str) -> Result<String> {
    let [_, default, _] = manual::split(page, Section::Peers.name())?;
    let [_, native, _] = manual::split(page, Section::PeersNative.name())?;
    let mut table = Table::new(["Workload", "Default flags", "`target-cpu=native`"]);
    for (label, workload) in ROWS {
        let leads = [default, native].map(|tables| lead(tables, workload).unwrap_or("-"));
        table.row([label].into_iter().chain(leads).map(String::from));
    }
    manual::replace(readme, "leads", &table.to_string())
}

/// The leads are the last column of the first table.
fn lead(tables: &str, workload: Workload) -> Option<&str> {
    let is_row = |line: &&str| line.starts_with('|');
    let mut rows = tables.lines().skip_while(|line| !is_row(line)).take_while(is_row);
    rows.find_map(|row| {
        let mut cells = row.trim_matches('|').split('|').map(str::trim);
        (cells.next()? == workload.name()).then(|| cells.next_back())?
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use ecs_bench_report::workspace;

    use super::*;

    #[test]
    fn a_lead_comes_from_the_first_table_only() {
        let tables = "Leads:\n\n| iter 10k | 0.2 | 3.17 |\n\n| iter 10k | 9 |\n| iter 1M | 9 |\n";
        assert_eq!(lead(tables, Workload::Iter10k), Some("3.17"));
        assert_eq!(lead(tables, Workload::Iter1M), None);
    }

    #[test]
    fn the_readme_agrees_with_the_page() {
        let [readme, page] = ["README.md", "docs/performance.md"]
            .map(|path| fs::read_to_string(workspace().join(path)).unwrap());
        assert_eq!(with_leads(&readme, &page).unwrap(), readme);
    }
}
