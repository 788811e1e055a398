//! Finding NVRTC and CUDA's headers wherever the toolkit, pip or conda put them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use super::{Error, Installation, Nvrtc};

/// Where libraries lie under the root of a toolkit, a conda environment or a `pip --target` folder.
const LIBRARY_FOLDERS: &[&str] =
    &["", "lib", "lib64", "bin", "bin/x64", "bin/x86_64", "Library/bin", "Library/bin/x64"];
/// Where the roots of NVIDIA's wheels lie under a Python prefix or a `pip --target` folder.
const WHEEL_ROOTS: &[&str] = &["nvidia/cu*", "lib/python3*/*-packages/nvidia/cu*", "Lib/site-packages/nvidia/cu*"];
/// Where headers lie, from the folder that holds the library.
const INCLUDE_FOLDERS: &[&str] =
    &["include", "../include", "../../include", "../../cuda_runtime/include", "../targets/*/include"];
const LOADER_NAMES: &[&str] = match cfg!(windows) {
    true => &["nvrtc64_130_0.dll", "nvrtc64_120_0.dll", "nvrtc64_112_0.dll"],
    false => &["libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"],
};

/// How to choose among installations.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// The library, or a folder that holds it. Nothing else is tried. `SLANGPAD_NVRTC` stands in for `None`.
    pub path: Option<PathBuf>,
    /// The driver's major CUDA version. It cannot run what a later NVRTC makes, so those come last.
    pub driver_major: Option<u32>,
}

impl Search {
    /// Loads the newest NVRTC that loads.
    pub fn load(&self) -> Result<Nvrtc, Error> {
        let explicit = self.path.clone().or_else(|| env::var_os("SLANGPAD_NVRTC").map(PathBuf::from));
        let (libraries, mut failure) = match explicit {
            Some(path) if path.is_file() => (vec![path.clone()], Error::NotAt(path)),
            Some(path) => (libraries_under(&path), Error::NotAt(path)),
            None => {
                let found = roots().into_iter().flat_map(|root| libraries_under(&root));
                (LOADER_NAMES.iter().map(PathBuf::from).chain(found).collect(), Error::NotFound)
            }
        };
        for generation in self.by_preference(libraries) {
            let mut newest: Option<Nvrtc> = None;
            for library in generation {
                let is_file = library.is_absolute();
                match Nvrtc::open(Installation { include: include_folder(&library), library }) {
                    Ok(nvrtc) => {
                        let rank = |it: &Nvrtc| (it.version(), it.installation.include.is_some());
                        newest = newest.filter(|best| rank(best) >= rank(&nvrtc)).or(Some(nvrtc));
                    }
                    Err(error) if is_file => failure = error,
                    Err(_) => {}
                }
            }
            if let Some(nvrtc) = newest {
                return Ok(nvrtc);
            }
        }
        Err(failure)
    }

    /// Groups libraries by major version, best first. A name does not always tell the minor version.
    fn by_preference(&self, libraries: Vec<PathBuf>) -> impl Iterator<Item = Vec<PathBuf>> {
        let mut generations = BTreeMap::<_, Vec<PathBuf>>::new();
        for library in libraries {
            let bare = LOADER_NAMES.iter().any(|name| library == Path::new(name));
            let library = if bare { library } else { library.canonicalize().unwrap_or(library) };
            let major = major_version(&library).unwrap_or(0);
            let too_new = self.driver_major.is_some_and(|driver| major > driver);
            let generation = generations.entry((too_new, Reverse(major))).or_default();
            if !generation.contains(&library) {
                generation.push(library);
            }
        }
        generations.into_values()
    }
}

/// The folders that may hold an installation.
fn roots() -> Vec<PathBuf> {
    let mut roots = Vec::from_iter(env::current_exe().ok().and_then(|exe| Some(exe.parent()?.to_owned())));
    let variables = ["CUDA_PATH", "CUDA_HOME", "VIRTUAL_ENV", "CONDA_PREFIX"];
    roots.extend(variables.into_iter().filter_map(env::var_os).map(PathBuf::from));
    for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(|it| it.is_absolute()) {
        if folder.join("python3").exists() {
            roots.extend(folder.parent().map(Path::to_owned));
        } else if folder.join("python.exe").exists() {
            roots.push(folder);
        }
    }
    if let Some(home) = env::home_dir() {
        roots.extend([home.join(".cache/slangpad/cuda"), home.join(".local")]);
        roots.extend(matches(&home, ".pyenv/versions/*"));
    }
    roots.extend(matches(Path::new("/usr/local"), "cuda*"));
    roots
}

fn libraries_under(root: &Path) -> Vec<PathBuf> {
    let wheels = WHEEL_ROOTS.iter().flat_map(|pattern| matches(root, pattern));
    let roots = wheels.chain([root.to_owned()]);
    let folders = roots.flat_map(|root| LIBRARY_FOLDERS.iter().map(move |folder| root.join(folder)));
    let files = folders.flat_map(|folder| matches(&folder, "*nvrtc*"));
    files.filter(|file| major_version(file).is_some()).collect()
}

/// The major version in a name like `libnvrtc.so.12.4.127` or `nvrtc64_120_0.dll`; `None` for any other file.
fn major_version(library: &Path) -> Option<u32> {
    let name = library.file_name()?.to_str()?;
    match name.strip_prefix("libnvrtc.so.") {
        Some(version) => version.split('.').next()?.parse().ok(),
        None => name.strip_prefix("nvrtc64_")?.strip_suffix("_0.dll")?.parse().ok().map(|version: u32| version / 10),
    }
}

fn include_folder(library: &Path) -> Option<PathBuf> {
    let near = match library.parent().filter(|folder| folder.is_absolute()) {
        Some(folder) => vec![folder.to_owned()],
        None => roots().into_iter().chain(["/usr".into()]).collect(),
    };
    let mut folders = near.iter().flat_map(|near| INCLUDE_FOLDERS.iter().flat_map(|pattern| matches(near, pattern)));
    folders.find(|folder| folder.join("cuda_fp16.h").is_file())?.canonicalize().ok()
}

fn matches(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let pattern = format!("{}/{pattern}", glob::Pattern::escape(&folder.to_string_lossy()));
    glob::glob(&pattern).map(|paths| paths.flatten().collect()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(files: &[&str]) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::Builder::new().prefix("cuda [x] ").tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for file in files {
            std::fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            std::fs::write(root.join(file), "").unwrap();
        }
        (folder, root)
    }

    #[test]
    fn libraries_are_tried_newest_first_unless_the_driver_is_older() {
        let pip = "lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12";
        let (windows, toolkit) = ("bin/x64/nvrtc64_130_0.dll", "lib64/libnvrtc.so.11.8.89");
        let others = ["lib64/libnvrtc-builtins.so.11.8", "lib64/libnvrtc.alt.so.13", "bin/nvrtc64_130_0.alt.dll"];
        let (_folder, root) = tree(&[&[pip, windows, toolkit][..], &others].concat());
        let order = |driver_major| {
            let search = Search { path: None, driver_major };
            search.by_preference(libraries_under(&root)).flatten().collect::<Vec<_>>()
        };
        assert_eq!(order(None), [windows, pip, toolkit].map(|file| root.join(file)));
        assert_eq!(order(Some(12)), [pip, toolkit, windows].map(|file| root.join(file)));
    }

    #[test]
    fn headers_are_found_in_a_sibling_wheel() {
        let library = "nvidia/cuda_nvrtc/lib/libnvrtc.so.12";
        let (_folder, root) =
            tree(&[library, "nvidia/cuda_nvrtc/include/nvrtc.h", "nvidia/cuda_runtime/include/cuda_fp16.h"]);
        assert_eq!(include_folder(&root.join(library)), Some(root.join("nvidia/cuda_runtime/include")));
    }

    #[test]
    fn an_explicit_path_that_fails_is_an_error_and_nothing_else_is_tried() {
        let (_folder, root) = tree(&["lib/libnvrtc.so.13"]);
        let load = |path: PathBuf| Search { path: Some(path), driver_major: None }.load().err();
        assert!(matches!(load(root.join("missing")), Some(Error::NotAt(_))));
        assert!(matches!(load(root), Some(Error::Load(_))));
    }
}
