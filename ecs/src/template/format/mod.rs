//! Turns the bytes of a file into a tree of plain data.

#[cfg(any(feature = "json", feature = "ron"))]
mod brackets;
#[cfg(feature = "xml")]
mod xml;

use std::fmt::Display;
use std::path::Path;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use crate::text;
use crate::value::{Kind, Origin, Syntax, Value, ValueError};

/// How deep a file may nest. Everything that walks a tree recurses, and relies on this.
const MAX_DEPTH: usize = 48;

type Parser = fn(&Source) -> Result<Value, ValueError>;

/// Each format's extension, which is also its Cargo feature, and its parser if that is on.
const FORMATS: [(&str, Option<Parser>); 3] = [
    ("xml", cfg_select! { feature = "xml" => Some(xml::parse), _ => None }),
    (
        "json",
        cfg_select! { feature = "json" => Some(|source| brackets::parse(source, text::Notation::Json)), _ => None },
    ),
    (
        "ron",
        cfg_select! { feature = "ron" => Some(|source| brackets::parse(source, text::Notation::Ron)), _ => None },
    ),
];

fn format_of(path: &Path) -> Option<(&'static str, Option<Parser>)> {
    let extension = path.extension()?;
    FORMATS.into_iter().find(|(known, _)| extension.eq_ignore_ascii_case(known))
}

/// Whether `path` is named like a template file, even if its format is switched off.
pub(super) fn is_template(path: &Path) -> bool {
    format_of(path).is_some()
}

/// Parses `bytes` in the format that the extension of `path` names.
pub(super) fn parse(path: &Path, bytes: &[u8]) -> Result<Value, ValueError> {
    let fail = |message: &dyn Display| Err(ValueError::new(message).in_file(path, None));
    match format_of(path) {
        Some((_, Some(parser))) => {
            let text = text::decode(bytes).map_err(|error| error.in_file(path))?;
            if text.trim().is_empty() {
                return fail(&"the file is empty");
            }
            parser(&Source::new(path, text.into()))
        }
        Some((name, None)) => fail(&format_args!("this needs the `{name}` feature of `ecs`")),
        None => fail(&"the name of a template file must end in `.xml`, `.json` or `.ron`"),
    }
}

/// The text of a file, with `\n` for every line end.
struct Source {
    file: Arc<Path>,
    text: String,
    line_starts: Vec<usize>,
}

impl Source {
    fn new(file: &Path, text: String) -> Self {
        let later_lines = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let line_starts = std::iter::once(0).chain(later_lines).collect();
        Self { file: file.into(), text, line_starts }
    }

    fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    fn value(&self, offset: usize, syntax: Syntax, kind: Kind) -> Value {
        let origin =
            Origin { file: self.file.clone(), line: self.line(offset), syntax, is_verbatim: false };
        Value { kind, origin: Some(origin), somes: 0 }
    }

    #[cfg(feature = "xml")]
    fn error(&self, offset: usize, message: impl Display) -> ValueError {
        ValueError::new(message).in_file(&self.file, Some(self.line(offset)))
    }

    #[cfg(feature = "xml")]
    fn check_depth(&self, offset: usize, depth: usize) -> Result<(), ValueError> {
        if depth > MAX_DEPTH {
            return Err(self.error(offset, format_args!("nested more than {MAX_DEPTH} deep")));
        }
        Ok(())
    }
}
