//! Reads parts of a safetensors file.

use std::fs::File;
use std::io::{Read, Seek};
use std::ops::Range;
use std::path::Path;

use safetensors::tensor::{Dtype, Metadata, TensorInfo};

use super::linear::Matrix;
use super::weights::Weights;
use crate::error::Cause;
use crate::shared_file::SharedFile;

const DAMAGED: &str = "the file is cut short, or is not safetensors";

pub(crate) struct Tensors {
    file: SharedFile,
    header: Metadata,
    data_start: u64,
}

impl Tensors {
    pub(crate) fn open(path: &Path) -> Result<Tensors, Cause> {
        let mut file = File::open(path)?;
        let mut header_length = [0; 8];
        file.read_exact(&mut header_length).map_err(|_| DAMAGED)?;
        let header = std::io::BufReader::new((&file).take(u64::from_le_bytes(header_length)));
        let header: Metadata = serde_json::from_reader(header).map_err(|_| DAMAGED)?;
        let data_start = file.stream_position()?;
        if file.metadata()?.len().checked_sub(data_start) != Some(header.data_len() as u64) {
            return Err(DAMAGED.into());
        }
        Ok(Tensors { file: SharedFile::new(file), header, data_start })
    }

    fn whole(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Cause> {
        let tensor = self.find(name)?;
        if tensor.shape != shape {
            return Err(format!("{name} does not have the shape that config.json gives it").into());
        }
        self.read(tensor, 0..shape.iter().product())
    }

    fn find(&self, name: &str) -> Result<&TensorInfo, Cause> {
        // A model that was saved with a head has its encoder under "bert.".
        let tensor = self.header.info(name).or_else(|| self.header.info(&format!("bert.{name}")));
        match tensor.ok_or_else(|| format!("it has no {name}"))? {
            tensor if tensor.dtype == Dtype::F32 => Ok(tensor),
            tensor => Err(format!("its weights are {:?}, and only F32 is supported", tensor.dtype).into()),
        }
    }

    fn read(&self, tensor: &TensorInfo, numbers: Range<usize>) -> Result<Vec<f32>, Cause> {
        let start = tensor.data_offsets.0 + numbers.start * size_of::<f32>();
        Ok(self.file.numbers(self.data_start + start as u64, numbers.len())?)
    }
}

impl Weights for Tensors {
    fn list(&self, name: &str, length: usize) -> Result<Vec<f32>, Cause> {
        self.whole(name, &[length])
    }

    fn rows(&self, name: &str, width: usize, rows: Range<usize>) -> Result<Vec<f32>, Cause> {
        let tensor = self.find(name)?;
        match tensor.shape[..] {
            [height, columns] if columns == width && rows.end <= height => {
                self.read(tensor, rows.start * width..rows.end * width)
            }
            _ => Err(format!("{name} does not fit config.json and tokenizer.json").into()),
        }
    }

    fn matrix(&self, name: &str, shape: [usize; 2]) -> Result<Matrix, Cause> {
        self.whole(&format!("{name}.weight"), &shape).map(Matrix::Floats)
    }
}
