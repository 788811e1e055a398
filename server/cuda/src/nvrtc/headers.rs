//! The CUDA headers that translated code may include, read into memory for a process that may open no file.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const ROOTS: [&str; 2] = ["cuda_fp16.h", "cuda_bf16.h"];

pub(super) fn are_needed(code: &str) -> bool {
    included(code).any(|name| ROOTS.contains(&name))
}

/// The text of each root header and of whatever in `folder` those include, by the name that includes it.
pub(super) fn read(folder: &Path) -> BTreeMap<String, String> {
    let mut headers = BTreeMap::new();
    let mut pending = Vec::from(ROOTS.map(String::from));
    while let Some(name) = pending.pop() {
        if !headers.contains_key(&name)
            && let Ok(text) = fs::read_to_string(folder.join(&name))
        {
            pending.extend(included(&text).map(String::from));
            headers.insert(name, text);
        }
    }
    headers
}

fn included(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        rest.split(['<', '>', '"']).nth(1)
    })
}
