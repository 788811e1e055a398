//! What a caller asks for. It is the same JSON for wasm and for HTTP.

use serde::{Deserialize, Serialize};
use slangpad_launch::Settings;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// Those that `args` names are compiled, or else the first. The rest can be imported and included.
    pub files: Vec<File>,
    /// slangc's flags.
    #[serde(default)]
    pub args: Vec<String>,
    /// Whether to answer with reflection.
    #[serde(default)]
    pub reflection: bool,
    /// Whether to answer with the IR after each pass.
    #[serde(default)]
    pub ir: bool,
    /// For a run: buffer sizes, uniforms and the like.
    #[serde(default)]
    pub settings: Settings,
}

impl Request {
    /// A request for one file.
    pub fn new(name: &str, text: &str, args: &[&str]) -> Request {
        Request {
            files: vec![File { name: name.to_owned(), text: text.to_owned() }],
            args: args.iter().map(|&arg| arg.to_owned()).collect(),
            ..Request::default()
        }
    }
}
