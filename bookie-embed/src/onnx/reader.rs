//! Parses an ONNX file.

use std::fs::File;
use std::io::{BufReader, Seek};
use std::ops::Range;

use rten_onnx::onnx::ModelProto;
use rten_onnx::protobuf::{DecodeMessage, ErrorKind, OwnedValues, ProtobufError, ReadPos, ReadValue, ValueReader};

use crate::error::Cause;

pub(super) fn whole(file: &File) -> Result<ModelProto, Cause> {
    parse(file, Skips::Nothing)
}

/// Leaves empty the first tensor that is over a fifth of the file, and says where its bytes are.
pub(super) fn without_bulk(file: &File) -> Result<(ModelProto, Option<Range<u64>>), Cause> {
    let mut bulk = None;
    Ok((parse(file, Skips::Bulk(&mut bulk))?, bulk))
}

/// Each tensor of some size has, in place of its bytes, what [`place_in`] reads.
pub(super) fn with_places(file: &File) -> Result<ModelProto, Cause> {
    parse(file, Skips::All)
}

pub(super) fn place_in(bytes: &[u8]) -> Option<Range<u64>> {
    let [start, end] = bytemuck::try_pod_read_unaligned(bytes).ok()?;
    Some(start..end)
}

enum Skips<'a> {
    Nothing,
    Bulk(&'a mut Option<Range<u64>>),
    All,
}

fn parse(mut file: &File, skips: Skips) -> Result<ModelProto, Cause> {
    file.rewind()?;
    let (values, length) = (ValueReader::new(ReadPos::new(BufReader::new(file))), file.metadata()?.len());
    match ModelProto::decode(Reader { values, length, skips }) {
        Ok(model) if model.graph.is_some() => Ok(model),
        _ => Err("the file is cut short, or is not ONNX".into()),
    }
}

struct Reader<'a> {
    values: ValueReader<ReadPos<BufReader<&'a File>>>,
    length: u64,
    skips: Skips<'a>,
}

impl Reader<'_> {
    /// rten allocates whatever length a field claims, and a failed allocation would end the host's process.
    fn ahead(&self, bytes: usize) -> Result<Range<u64>, ProtobufError> {
        let end = self.position().checked_add(bytes as u64).filter(|&end| end <= self.length);
        Ok(self.position()..end.ok_or_else(|| ProtobufError::new(ErrorKind::Eof))?)
    }
}

impl ReadValue for Reader<'_> {
    type Types = OwnedValues;

    fn read_bytes(&mut self, bytes: usize) -> Result<Vec<u8>, ProtobufError> {
        let place = self.ahead(bytes)?;
        match &mut self.skips {
            Skips::All if bytes >= size_of::<[u64; 2]>() => {
                self.values.skip(bytes).map(|()| bytemuck::bytes_of(&[place.start, place.end]).to_vec())
            }
            Skips::Bulk(bulk @ None) if bytes as u64 > self.length / 5 => {
                **bulk = Some(place);
                self.values.skip(bytes).map(|()| Vec::new())
            }
            _ => self.values.read_bytes(bytes),
        }
    }

    fn read_string(&mut self, bytes: usize) -> Result<String, ProtobufError> {
        self.ahead(bytes)?;
        self.values.read_string(bytes)
    }

    fn skip(&mut self, bytes: usize) -> Result<(), ProtobufError> {
        self.ahead(bytes)?;
        self.values.skip(bytes)
    }

    fn read_i32(&mut self) -> Result<i32, ProtobufError> {
        self.values.read_i32()
    }

    fn read_i64(&mut self) -> Result<i64, ProtobufError> {
        self.values.read_i64()
    }

    fn read_varint(&mut self) -> Result<u64, ProtobufError> {
        self.values.read_varint()
    }

    fn position(&self) -> u64 {
        self.values.position()
    }
}
