//! Whole files, read within a limit and written all or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::vec::Vec;
use std::{format, process};

use super::error::LoadErrorKind;

pub(super) fn read(path: &Path, limit: usize) -> Result<Vec<u8>, LoadErrorKind> {
    let too_large = LoadErrorKind::TooLarge { what: "bytes", limit };
    let file = File::open(path).map_err(LoadErrorKind::Io)?;
    let size = file.metadata().map_err(LoadErrorKind::Io)?.len();
    if size > limit as u64 {
        return Err(too_large);
    }
    // A pipe, or a file that is growing, is longer than its size.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take((limit as u64).saturating_add(1))
        .read_to_end(&mut bytes)
        .map_err(LoadErrorKind::Io)?;
    if bytes.len() > limit { Err(too_large) } else { Ok(bytes) }
}

/// Writes a file beside `path`, waits for the disk, and renames it to `path`.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = follow_links(path)?;
    let old = fs::metadata(&path).ok();
    let folder = path.parent().filter(|_| old.as_ref().is_none_or(|old| old.is_file()));
    let folder = folder.ok_or_else(|| io::Error::new(io::ErrorKind::InvalidInput, "not a file"))?;

    let (mut file, temporary) = create_in(folder)?;
    let written = old
        .map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all());
    drop(file);
    if let Err(error) = written.and_then(|()| fs::rename(&temporary, &path)) {
        let _ = fs::remove_file(&temporary);
        return Err(error);
    }
    // This makes the rename durable where folders can be synced. Either way a whole file is there.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// What a symbolic link leads to is replaced, and not the link, even if that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..40 {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("links form a loop"))
}

fn create_in(folder: &Path) -> io::Result<(File, PathBuf)> {
    static ATTEMPTS: AtomicUsize = AtomicUsize::new(0);
    loop {
        let name = format!(".ecs-save-{}-{}.tmp", process::id(), ATTEMPTS.fetch_add(1, Relaxed));
        let path = folder.join(name);
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return created.map(|file| (file, path)),
        }
    }
}
