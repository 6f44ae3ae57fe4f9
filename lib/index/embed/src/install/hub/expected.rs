//! What a downloaded file is checked against.

use sha1::Sha1;
use sha2::{Digest, Sha256};

use crate::model::{DEFAULT_DEEP_MODEL, DEFAULT_MODEL, Model};

/// What a file must turn out to be.
pub struct Expected {
    pub revision: &'static str,
    pub bytes: u64,
    /// SHA-256 for a large file, and git's id for a small one. Some mirrors give neither.
    pub sum: Option<String>,
}

impl Expected {
    pub fn is_met_by(&self, bytes: &[u8]) -> bool {
        let git_id = || Sha1::new().chain_update(format!("blob {}\0", bytes.len())).chain_update(bytes).finalize();
        let sum_like = |sum: &str| match sum.len() {
            40 => format!("{:x}", git_id()),
            _ => format!("{:x}", Sha256::digest(bytes)),
        };
        bytes.len() as u64 == self.bytes && self.sum.as_ref().is_none_or(|sum| *sum == sum_like(sum))
    }
}

/// A default model, fixed so that neither the hub nor a mirror can change it.
pub struct Pin {
    pub model: Model<'static>,
    revision: &'static str,
    /// Name, size and SHA-256. The model has no other files, as far as cx is concerned.
    files: [(&'static str, u64, &'static str); 2],
}

pub const PINS: [Pin; 2] = [
    Pin {
        model: DEFAULT_MODEL,
        revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        files: [
            ("vocab.txt", 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"),
            ("model.safetensors", 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
        ],
    },
    Pin {
        model: DEFAULT_DEEP_MODEL,
        revision: "751bff37182d3f1213fa05d7196b954e230abad9",
        files: [
            ("tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
            (
                "onnx/model_quantized.onnx",
                22_972_370,
                "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
            ),
        ],
    },
];

impl Pin {
    pub fn expected(&self, file: &str) -> Option<Expected> {
        let &(_, bytes, sum) = self.files.iter().find(|(name, ..)| *name == file)?;
        Some(Expected { revision: self.revision, bytes, sum: Some(sum.to_owned()) })
    }
}
