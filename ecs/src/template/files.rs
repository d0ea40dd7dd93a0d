//! Finds and reads template files.

use std::borrow::ToOwned;
use std::format;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::vec::Vec;

use walkdir::WalkDir;

use super::format;
use crate::value::ValueError;

const MAX_FILE_BYTES: u64 = 16 << 20;

/// What can be known of a file without reading it.
#[derive(PartialEq)]
pub(super) struct Stamp {
    path: PathBuf,
    len: u64,
    pub modified: Option<SystemTime>,
}

pub(super) type Contents = Vec<(PathBuf, Vec<u8>)>;

/// The file at `root`, or the template files in and below the folder at `root`, in order of name.
pub(super) fn list(root: &Path) -> Result<Vec<Stamp>, ValueError> {
    let mut stamps = Vec::new();
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) if entry.depth() == 0 => entry.into_path(),
            Ok(entry) if entry.file_type().is_file() && format::is_template(entry.path()) => {
                entry.into_path()
            }
            Ok(_) => continue,
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_stray) => continue,
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                let error = error.into_io_error();
                return Err(unreadable(
                    &path,
                    error.unwrap_or(io::Error::other("links form a loop")),
                ));
            }
        };
        let metadata = fs::metadata(&path).map_err(|error| unreadable(&path, error))?;
        stamps.push(Stamp { path, len: metadata.len(), modified: metadata.modified().ok() });
    }
    Ok(stamps)
}

/// Whether an entry that cannot be followed is surely no template, and no folder that may have some.
fn is_stray(path: &Path) -> bool {
    let is_folder_loop = || path.is_symlink() && path.is_dir() && fs::read_dir(path).is_ok();
    is_hidden(path) || !format::is_template(path) && (!path.is_dir() || is_folder_loop())
}

/// Hidden files, and the lock and backup files of editors.
fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| matches!(name.as_encoded_bytes(), [b'.' | b'~' | b'#', ..]))
}

pub(super) fn read(files: &[Stamp]) -> Result<Contents, ValueError> {
    let read = |Stamp { path, .. }: &Stamp| match read_file(path) {
        Ok(bytes) => Ok((path.clone(), bytes)),
        Err(error) => Err(unreadable(path, error)),
    };
    files.iter().map(read).collect()
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("larger than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}

fn unreadable(path: &Path, error: io::Error) -> ValueError {
    ValueError::new(format_args!("cannot be read: {error}")).in_file(path, None)
}
