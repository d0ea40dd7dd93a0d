//! Draws the leads as bars on a logarithmic axis, so that a loss looks as large as the same win.

use crate::{Row, figure};

const WIDTH: usize = 800;
const TOP: usize = 64;
const ROW_HEIGHT: usize = 24;
/// Where a lead of 1 is drawn.
const TIE_X: f64 = 370.0;
const PIXELS_PER_DOUBLING: f64 = 72.0;

const STYLE: &str = "text{font:13px sans-serif;fill:#222}.end{text-anchor:end}\
    .middle{text-anchor:middle}.win{fill:#2b7bba}.loss{fill:#d9730d}";

fn x_of(lead: f64) -> f64 {
    TIE_X + lead.log2().clamp(-3.0, 3.0) * PIXELS_PER_DOUBLING
}

pub(crate) fn svg(rows: &[Row]) -> String {
    let bars: Vec<_> =
        rows.iter().filter_map(|row| Some((row, row.against_fastest_peer()?))).collect();
    let bottom = TOP + bars.len() * ROW_HEIGHT;
    let height = bottom + 32;

    let mut elements = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}">"#),
        format!("<style>{STYLE}</style>"),
        format!(r#"<rect width="{WIDTH}" height="{height}" fill="white"/>"#),
        r#"<text x="16" y="24" style="font-weight:bold">The fastest peer's time over that of ecs</text>"#.into(),
        r#"<text x="16" y="44">Right of 1×, ecs is faster.</text>"#
            .into(),
    ];

    for lead in [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0] {
        let (x, label_y) = (x_of(lead), bottom + 18);
        elements.push(format!(r#"<path d="M{x} {TOP}V{bottom}" stroke="lightgray"/>"#));
        elements.push(format!(r#"<text x="{x}" y="{label_y}" class="middle">{lead}×</text>"#));
    }

    for (index, (row, duel)) in bars.iter().enumerate() {
        let top = TOP + index * ROW_HEIGHT;
        let (bar_y, text_y) = (top + 5, top + 17);
        let (name, lead) = (row.workload.name(), duel.lead());
        let (left, length) = (x_of(lead).min(TIE_X), (x_of(lead) - TIE_X).abs());
        let class = if lead >= 1.0 { "win" } else { "loss" };

        elements.extend([
            format!(r#"<text x="140" y="{text_y}" class="end">{name}</text>"#),
            format!(
                r#"<rect x="{left:.1}" y="{bar_y}" width="{length:.1}" height="14" class="{class}"/>"#
            ),
            format!(r#"<text x="600" y="{text_y}">{}× {}</text>"#, figure(lead), duel.rival.library),
        ]);
    }

    elements.join("\n") + "\n</svg>\n"
}
