//! Keeps the table of a row for each token on the disk. It is half of the file or more, and a text needs a few rows.

use std::fs::File;
use std::ops::Range;

use bytemuck::Pod;
use rten::Value;
use rten_onnx::onnx::{DataType, GraphProto, ValueInfoProto};
use rten_tensor::Tensor;

use super::TOKEN_IDS;
use crate::error::Cause;
use crate::shared_file::SharedFile;

pub(super) struct WordTable {
    /// The graph's new input, which takes the rows.
    pub(super) input: String,
    file: SharedFile,
    start: u64,
    shape: [usize; 2],
    number: DataType,
}

impl WordTable {
    /// Replaces the look-up in `graph` by an input. `None` if the tensor at `place` is anything but that table.
    pub(super) fn take(graph: &mut GraphProto, file: File, place: Range<u64>) -> Option<WordTable> {
        let is_look_up = |inputs: &[String]| matches!(inputs, [_, ids] if ids == TOKEN_IDS);
        let node = graph.node.iter().position(|it| it.op_type.as_deref() == Some("Gather") && is_look_up(&it.input))?;
        let node = graph.node.remove(node);
        let table = graph.initializer.iter().position(|it| it.name.as_ref() == node.input.first())?;
        let table = graph.initializer.remove(table);

        let (&[height, width], number) = (&table.dims[..], table.data_type?) else { return None };
        let shape = [usize::try_from(height).ok()?, usize::try_from(width).ok()?];
        let number_size = match number {
            DataType::FLOAT => 4,
            DataType::UINT8 | DataType::INT8 => 1,
            _ => return None,
        };
        let bytes = shape[0].checked_mul(shape[1])?.checked_mul(number_size)?;
        let is_at_place = table.raw_data?.into_inner().is_empty() && bytes as u64 == place.end - place.start;
        let takes_rows = node.attribute.iter().all(|axis| axis.i == Some(0));
        if !is_at_place || !takes_rows || graph.node.iter().any(|other| other.input.contains(&node.input[0])) {
            return None;
        }

        let input = node.output.into_iter().next()?;
        graph.input.push(ValueInfoProto { name: Some(input.clone()), r#type: None });
        Some(WordTable { input, file: SharedFile::new(file), start: place.start, shape, number })
    }

    pub(super) fn rows(&self, tokens: &[u32]) -> Result<Value, Cause> {
        Ok(match self.number {
            DataType::UINT8 => self.rows_of::<u8>(tokens)?.into(),
            DataType::INT8 => self.rows_of::<i8>(tokens)?.into(),
            _ => self.rows_of::<f32>(tokens)?.into(),
        })
    }

    fn rows_of<T: Pod>(&self, tokens: &[u32]) -> Result<Tensor<T>, Cause> {
        let ([height, width], mut rows) = (self.shape, Vec::new());
        for &token in tokens {
            if token as usize >= height {
                return Err("its table of words does not fit tokenizer.json".into());
            }
            let start = self.start + u64::from(token) * (width * size_of::<T>()) as u64;
            rows.extend(self.file.numbers::<T>(start, width)?);
        }
        Ok(Tensor::from_data(&[1, tokens.len(), width], rows))
    }
}
