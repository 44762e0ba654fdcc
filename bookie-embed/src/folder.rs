//! Which files of a folder are the model.

use std::path::{Path, PathBuf};

use crate::Error;

/// Quantized files come first, since they load fastest.
const ONNX_NAMES: [&str; 4] = ["model_quantized.onnx", "model_int8.onnx", "model_quint8_avx2.onnx", "model.onnx"];

pub(crate) struct Files {
    pub(crate) tokenizer: PathBuf,
    pub(crate) weights: PathBuf,
    pub(crate) format: Format,
}

pub(crate) enum Format {
    Onnx,
    Safetensors { config: PathBuf },
}

impl Files {
    pub(crate) fn find(folder: &Path) -> Result<Files, Error> {
        if !folder.is_dir() {
            return Err(Error::new(folder, "there is no such folder"));
        }
        let tokenizer = present(folder.join("tokenizer.json"))?;
        let mut onnx = ONNX_NAMES.iter().flat_map(|name| [folder.join("onnx").join(name), folder.join(name)]);
        if let Some(weights) = onnx.find(|path| path.is_file()) {
            return Ok(Files { tokenizer, weights, format: Format::Onnx });
        }
        let weights = present(folder.join("model.safetensors"))
            .map_err(|_| Error::new(folder, "it has no model_quantized.onnx, model.onnx or model.safetensors"))?;
        Ok(Files { tokenizer, weights, format: Format::Safetensors { config: present(folder.join("config.json"))? } })
    }

    pub(crate) fn into_list(self) -> Vec<PathBuf> {
        match self.format {
            Format::Onnx => vec![self.tokenizer, self.weights],
            Format::Safetensors { config } => vec![self.tokenizer, self.weights, config],
        }
    }
}

fn present(file: PathBuf) -> Result<PathBuf, Error> {
    if file.is_file() { Ok(file) } else { Err(Error::new(&file, "the file is missing")) }
}
