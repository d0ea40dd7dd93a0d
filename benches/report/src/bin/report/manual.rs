//! Edits the generated parts of a Markdown page.

use std::process::Command;
use std::{env, fs, thread};

use anyhow::{Context, Result};
use ecs_bench_report::output_of;

/// Replaces what lies between `<!-- begin NAME -->` and `<!-- end NAME -->`.
pub fn replace(page: &str, name: &str, content: &str) -> Result<String> {
    let [before, _, after] = split(page, name)?;
    Ok(format!("{before}<!-- begin {name} -->\n\n{content}\n<!-- end {name} -->{after}"))
}

/// What lies before, between and after a part's markers.
pub fn split<'a>(page: &'a str, name: &str) -> Result<[&'a str; 3]> {
    let (begin, end) = (format!("<!-- begin {name} -->"), format!("<!-- end {name} -->"));
    let (before, rest) =
        page.split_once(&begin).with_context(|| format!("the page lacks `{begin}`"))?;
    let (part, after) = rest.split_once(&end).with_context(|| format!("the page lacks `{end}`"))?;
    Ok([before, part, after])
}

/// A sentence that names the hardware and the compiler.
pub fn conditions() -> Result<String> {
    let cpu_info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpu_info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let cpu = model.map_or(env::consts::ARCH, |(_, name)| name.trim());
    let threads = thread::available_parallelism()?;
    let rustc = output_of(Command::new("rustc").arg("--version"))?;
    Ok(format!(
        "Measured on {cpu}, {threads} hardware threads, {}, with {}.",
        env::consts::OS,
        rustc.trim()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_part_changes() {
        let other = "<!-- begin a-b -->kept<!-- end a-b -->";
        let page = format!("{other}\n<!-- begin a -->old<!-- end a -->\ntail");
        let expected = format!("{other}\n<!-- begin a -->\n\nnew\n\n<!-- end a -->\ntail");
        assert_eq!(replace(&page, "a", "new\n").unwrap(), expected);
    }

    #[test]
    fn a_missing_marker_is_named() {
        let error = replace("<!-- begin a -->text", "a", "").unwrap_err();
        assert_eq!(error.to_string(), "the page lacks `<!-- end a -->`");
    }
}
