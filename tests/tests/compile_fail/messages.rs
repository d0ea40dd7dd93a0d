//! The compiler's messages about a case, and what the case expects of them.

/// A comment of one of these forms:
///
/// - `// expect: text`
/// - `// expect 2 times: text`, where the compiler repeats itself
pub struct Expectation {
    /// The line of code that follows the comment.
    pub line: usize,
    pub times: usize,
    pub text: String,
}

impl Expectation {
    pub fn all_in(source: &str) -> Vec<Self> {
        let lines: Vec<_> = source.lines().map(str::trim).collect();
        let parse = |index: usize| {
            let (form, text) = lines[index].strip_prefix("// expect")?.split_once(": ").unwrap();
            let comments = lines[index..].iter().take_while(|line| line.starts_with("//")).count();
            let line = index + comments + 1;
            let times = match form.trim() {
                "" => 1,
                times => times.trim_end_matches(" times").parse().unwrap(),
            };
            Some(Self { line, times, text: text.to_owned() })
        };
        (0..lines.len()).filter_map(parse).collect()
    }
}

/// An error or a warning, less what it quotes from libraries.
pub struct Message(Vec<String>);

impl Message {
    pub fn all_in(output: &str) -> Vec<Self> {
        let mut messages: Vec<Self> = Vec::new();
        for section in sections(output) {
            if section[0].starts_with("error") || section[0].starts_with("warning") {
                messages.push(Self(Vec::new()));
            } else if is_about_libraries(&section) {
                continue;
            }
            let Self(lines) = messages.last_mut().expect("output starts with an error");
            lines.extend(without_library_source(&section));
        }
        messages
    }

    /// Whether this is an error that has the text and quotes the line.
    pub fn meets(&self, Expectation { line, text, .. }: &Expectation) -> bool {
        self.0[0].starts_with("error")
            && self.0.iter().any(|row| quoted_line(row) == Some(*line))
            && self.0.iter().any(|row| quoted_line(row).is_none() && row.contains(text))
    }
}

pub fn join(messages: &[Message]) -> String {
    messages.iter().map(|Message(lines)| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n")
}

fn quoted_line(row: &str) -> Option<usize> {
    row.split_once('|')?.0.trim().parse().ok()
}

/// Cuts the output before each error, note and help.
fn sections(output: &str) -> Vec<Vec<&str>> {
    let mut sections: Vec<Vec<&str>> = Vec::new();
    for row in output.lines().filter(|row| !row.is_empty()) {
        let is_heading = row.starts_with(char::is_alphabetic) || row.trim_start().starts_with("= ");
        match sections.last_mut() {
            Some(section) if !is_heading => section.push(row),
            _ => sections.push(vec![row]),
        }
    }
    sections
}

/// Whether a note only retraces the library's internals, or lists the implementors of a trait.
fn is_about_libraries(section: &[&str]) -> bool {
    const PHRASES: [&str; 10] = [
        "other types implement",
        "is implemented for",
        "required for `",
        "required because it appears",
        "redundant requirement",
        "originates in",
        "erroneous constant",
        "for that trait implementation",
        // Without `rust-src`, this label on a line of `core` turns into a note.
        "note: evaluation of",
        "full name for the type",
    ];
    let mut places = section.iter().filter_map(|row| is_library_place(row));
    PHRASES.iter().any(|phrase| section[0].contains(phrase)) || places.next() == Some(true)
}

/// For a row that names a file, whether that is in a library. trybuild starts such paths with `$`.
fn is_library_place(row: &str) -> Option<bool> {
    let row = row.trim_start();
    Some(row.strip_prefix("--> ").or_else(|| row.strip_prefix("::: "))?.starts_with('$'))
}

fn without_library_source(section: &[&str]) -> Vec<String> {
    let mut in_library = false;
    let mut rows = Vec::new();
    for row in section {
        in_library = is_library_place(row).unwrap_or(in_library);
        if !in_library && row.trim() != "|" {
            let row = with_fixed_gutter(row);
            rows.push(if quoted_line(&row).is_some() { row } else { without_library_paths(&row) });
        }
    }
    rows
}

/// The compiler spells out an item's path whenever any other item in any crate has the same name.
fn without_library_paths(row: &str) -> String {
    let mut pieces = row.split("ecs::");
    let mut short = pieces.next().unwrap_or_default().to_owned();
    for mut piece in pieces {
        while let Some((module, rest)) = piece.split_once("::")
            && module.chars().all(|c| c.is_ascii_lowercase() || c == '_')
        {
            piece = rest;
        }
        short.push_str(piece);
    }
    short
}

/// The gutter is as wide as the longest line number, which may be one of a library.
fn with_fixed_gutter(row: &str) -> String {
    let trimmed = row.trim_start();
    let (number, rest) = trimmed.split_at(trimmed.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
    if !number.is_empty() {
        format!("{number:>3}{rest}")
    } else if row.starts_with(' ') {
        format!("    {rest}")
    } else {
        row.to_owned()
    }
}
