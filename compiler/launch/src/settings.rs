//! The choices that a user makes about a run, in the inputs panel or on the command line.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Element, Pattern};

/// What overrides the source and the defaults when a plan is built. A name that matches no parameter is ignored,
/// because settings outlive edits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Thread groups, for kernels that have no `[playground::CALL]`. One group by default.
    pub groups: Option<[u32; 3]>,
    /// The picture's width and height. 512 by 512 by default.
    pub canvas: Option<[u32; 2]>,
    pub buffers: BTreeMap<String, BufferSetting>,
    /// The scalars of each uniform, in the order of its [`Element::columns`].
    pub uniforms: BTreeMap<String, Vec<f64>>,
    /// What the addresses in `[playground::URL]` and `[playground::DATA]` hold. Nothing here fetches them.
    pub assets: BTreeMap<String, Asset>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BufferSetting {
    /// Elements, not bytes.
    pub count: u32,
    #[serde(default)]
    pub pattern: Pattern,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Asset {
    /// A file's contents, or an image's RGBA8 pixels row by row.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// An image's width and height.
    #[serde(default)]
    pub size: Option<[u32; 2]>,
}

/// Something that the source leaves open, with the value that a plan gave it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Adjustable {
    Groups([u32; 3]),
    Canvas([u32; 2]),
    Buffer {
        name: String,
        element: Element,
        setting: BufferSetting,
    },
    Uniform {
        name: String,
        element: Element,
        values: Vec<f64>,
    },
    /// An address that the program wants. A plan that lacks one is for inspection alone: see [`crate::Plan::ready`].
    Asset {
        url: String,
        image: bool,
        supplied: bool,
    },
}

impl crate::Plan {
    /// Refuses a plan whose program names a file or an image that [`Settings::assets`] did not supply.
    pub fn ready(&self) -> Result<(), String> {
        self.adjustable.iter().try_for_each(|adjustable| match adjustable {
            Adjustable::Asset { url, supplied: false, .. } => {
                Err(format!("the program needs the contents of `{url}`, which were not supplied with it"))
            }
            _ => Ok(()),
        })
    }
}
