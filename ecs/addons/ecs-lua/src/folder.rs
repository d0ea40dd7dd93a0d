//! Reads scripts, from one folder only.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Debug)]
pub(crate) struct Folder {
    /// Has no links in it, so that resolved paths can be compared with it.
    root: PathBuf,
}

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        let named =
            |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
        let root = path.canonicalize().map_err(named)?;
        if !root.is_dir() {
            return Err(named(io::ErrorKind::NotADirectory.into()));
        }
        Ok(Self { root })
    }

    pub fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        // One spelling for each file, which means the same on every platform.
        let is_plain = |part: &str| !matches!(part, "" | "." | "..") && !part.contains(['\\', ':']);
        if !file.split('/').all(is_plain) || !file.ends_with(".lua") {
            return Err(io::Error::other(
                "expected a path inside the script folder, such as `monsters/guard.lua`",
            ));
        }
        let path = self.root.join(file).canonicalize()?;
        if !path.starts_with(&self.root) {
            return Err(io::Error::other("a link leads out of the script folder"));
        }
        // Opening a pipe would block.
        if !path.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let mut source = Vec::new();
        File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut source)?;
        if source.len() as u64 > MAX_FILE_BYTES {
            return Err(io::Error::other(format!("larger than {} MiB", MAX_FILE_BYTES >> 20)));
        }
        Ok(source)
    }
}
