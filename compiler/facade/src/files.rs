//! Finding the files that a program names. Without a [`Loader`], nothing but the request's own files can be seen.

use slangpad_source::Text;
use slangpad_syntax::Resolver;

use crate::{File, Options, Request};

/// The most source text, in all files together, that one request may have.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;

/// Reads a file that the request does not hold.
pub type Loader = fn(path: &str) -> Option<String>;

pub(crate) struct Files<'r> {
    given: &'r [File],
    include_paths: &'r [String],
    loader: Option<Loader>,
    pub(crate) loaded: Vec<File>,
}

impl<'r> Files<'r> {
    pub(crate) fn new(request: &'r Request, options: &'r Options, loader: Option<Loader>) -> Self {
        Files { given: &request.files, include_paths: &options.include_paths, loader, loaded: Vec::new() }
    }

    fn all(&self) -> impl Iterator<Item = &File> {
        self.given.iter().chain(&self.loaded)
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.all().map(|file| file.name.clone()).collect()
    }

    pub(crate) fn is_too_large(&self) -> bool {
        self.all().map(|file| file.text.len()).sum::<usize>() > MAX_SOURCE_BYTES
    }

    pub(crate) fn find(&mut self, path: &str) -> Option<&File> {
        let name = normalize(path);
        let known = self.all().position(|file| normalize(&file.name) == name);
        if known.is_none() {
            let text = self.loader.filter(|_| !self.is_too_large())?(&name)?;
            self.loaded.push(File { name, text });
        }
        known.map_or(self.loaded.last(), |index| self.all().nth(index))
    }
}

impl Resolver for Files<'_> {
    fn resolve(&mut self, path: &str, from: &str) -> Option<(String, Text)> {
        let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
        let beside = from.rfind(['/', '\\']).map_or(".", |slash| &from[..slash]);
        let mut folders = std::iter::once(beside).chain(self.include_paths.iter().map(String::as_str));
        folders.find_map(|folder| {
            let file = self.find(&if is_absolute { path.to_owned() } else { format!("{folder}/{path}") })?;
            (file.text.len() <= MAX_SOURCE_BYTES).then(|| (file.name.clone(), file.text.clone().into()))
        })
    }
}

/// A path with forward slashes, and with no `.` or `..` that can be taken out, so that one file has one name.
fn normalize(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = path.len() - path.trim_start_matches(['/', '\\']).len();
    "/".repeat(root) + &parts.join("/")
}
