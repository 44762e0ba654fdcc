//! Takes the weights out of an ONNX file that is a plain BERT with one byte for each, as the default model is.
//!
//! rten can fuse a graph's steps and keep its weights packed only on a pool of threads that never end. Our own forward
//! pass does both.

use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use rten_onnx::onnx::{DataType, GraphProto, NodeProto, TensorProto};

use super::reader;
use crate::bert::linear::{Matrix, Quantized};
use crate::bert::weights::Weights;
use crate::bert::{Bert, Config};
use crate::error::Cause;
use crate::shared_file::SharedFile;

const UNFIT: &str = "its weights do not fit each other and tokenizer.json";
/// How often a plain BERT has each of these steps: in its embeddings, and in each layer.
const STEPS: [(&str, usize, usize); 17] = [
    ("Add", 4, 14),
    ("Cast", 1, 6),
    ("Concat", 0, 4),
    ("DequantizeLinear", 3, 0),
    ("Div", 1, 4),
    ("DynamicQuantizeLinear", 0, 4),
    ("Erf", 0, 1),
    ("MatMul", 0, 2),
    ("MatMulInteger", 0, 6),
    ("Mul", 2, 16),
    ("Pow", 1, 2),
    ("ReduceMean", 2, 4),
    ("Reshape", 0, 4),
    ("Slice", 1, 0),
    ("Softmax", 0, 1),
    ("Sqrt", 1, 2),
    ("Sub", 2, 2),
];
/// These only move numbers about.
const OTHER_STEPS: [&str; 5] = ["Constant", "Gather", "Shape", "Transpose", "Unsqueeze"];

/// `None` for any other file, which rten then runs or refuses.
pub(crate) fn load(path: &Path) -> Option<Bert> {
    let file = File::open(path).ok()?;
    let graph = reader::with_places(&file).ok()?.graph?;
    let count = |step: &str| graph.node.iter().filter(|node| node.op_type.as_deref() == Some(step)).count();
    let layers = count("Softmax");
    let known: usize = STEPS.iter().map(|it| it.0).chain(OTHER_STEPS).map(count).sum();
    let is_plain = STEPS.iter().all(|&(step, once, a_layer)| count(step) == once + a_layer * layers);
    if !is_plain || known != graph.node.len() {
        return None;
    }
    let constant =
        |name: &str| node(&graph, name)?.attribute.first()?.t.as_ref()?.raw_data.as_ref().map(|it| it.take());
    let heads = i64::from_le_bytes(constant("/encoder/layer.0/attention/self/Constant_2")?.try_into().ok()?);
    let epsilon = f32::from_le_bytes(constant("/embeddings/LayerNorm/Constant_1")?.try_into().ok()?);
    let weights = InFile::of(graph, file);
    let length = |name: &str| weights.tensors.get(name).and_then(|tensor| tensor.shape.first().copied());
    let config = Config {
        hidden_size: length("embeddings.LayerNorm.bias")?,
        intermediate_size: length("encoder.layer.0.intermediate.dense.bias")?,
        num_attention_heads: heads.try_into().ok()?,
        num_hidden_layers: layers,
        layer_norm_eps: epsilon,
    };
    Bert::load(Box::new(weights), config.checked().ok()?).ok()
}

fn node<'a>(graph: &'a GraphProto, name: &str) -> Option<&'a NodeProto> {
    graph.node.iter().find(|node| node.name.as_deref() == Some(name))
}

struct Tensor {
    shape: Vec<usize>,
    number: Option<DataType>,
    /// Where its bytes are in the file, unless it has its numbers `inline`.
    place: Range<u64>,
    inline: Vec<f32>,
}

struct InFile {
    file: Arc<SharedFile>,
    tensors: HashMap<String, Tensor>,
    /// For the name of each `MatMulInteger` step, that of its weights.
    factors: HashMap<String, String>,
}

impl InFile {
    fn of(graph: GraphProto, file: File) -> Self {
        let tensor = |TensorProto { name, dims, data_type, raw_data, mut float_data, int32_data, .. }| {
            float_data.extend(int32_data.into_iter().map(|number| number as f32));
            let shape = dims.into_iter().map(|length| length.try_into().ok()).collect::<Option<_>>()?;
            let place = raw_data.and_then(|bytes| reader::place_in(&bytes.into_inner())).unwrap_or_default();
            Some((name?, Tensor { shape, number: data_type, place, inline: float_data }))
        };
        let products = graph.node.into_iter().filter(|node| node.op_type.as_deref() == Some("MatMulInteger"));
        Self {
            file: SharedFile::new(file).into(),
            factors: products.filter_map(|node| Some((node.name?, node.input.into_iter().nth(1)?))).collect(),
            tensors: graph.initializer.into_iter().filter_map(tensor).collect(),
        }
    }

    /// One whose numbers are of `size` bytes each.
    fn stored(&self, name: &str, number: DataType, size: usize) -> Result<&Tensor, Cause> {
        let is_sound = |Tensor { shape, place, .. }: &Tensor| {
            shape.iter().try_fold(size, |bytes, &length| bytes.checked_mul(length))
                == Some((place.end - place.start) as usize)
        };
        Ok(self.tensors.get(name).filter(|it| it.number == Some(number) && is_sound(it)).ok_or(UNFIT)?)
    }

    /// The scales and the zero points of the tensor `NAME_quantized`.
    fn quantization(&self, name: &str, count: usize) -> Result<[&[f32]; 2], Cause> {
        let inline =
            |part: &str| Some(&*self.tensors.get(&format!("{name}_{part}"))?.inline).filter(|it| it.len() == count);
        Ok([inline("scale").ok_or(UNFIT)?, inline("zero_point").ok_or(UNFIT)?])
    }
}

impl Weights for InFile {
    fn list(&self, name: &str, length: usize) -> Result<Vec<f32>, Cause> {
        let tensor = Some(self.stored(name, DataType::FLOAT, size_of::<f32>())?).filter(|it| it.shape == [length]);
        Ok(self.file.numbers(tensor.ok_or(UNFIT)?.place.start, length)?)
    }

    fn rows(&self, name: &str, width: usize, rows: Range<usize>) -> Result<Vec<f32>, Cause> {
        let (table, [scale, zero]) =
            (self.stored(&format!("{name}_quantized"), DataType::UINT8, 1)?, self.quantization(name, 1)?);
        if !matches!(table.shape[..], [height, columns] if columns == width && rows.end <= height) {
            return Err(UNFIT.into());
        }
        let bytes: Vec<u8> = self.file.numbers(table.place.start + (rows.start * width) as u64, rows.len() * width)?;
        Ok(bytes.into_iter().map(|byte| (f32::from(byte) - zero[0]) * scale[0]).collect())
    }

    fn matrix(&self, name: &str, [outputs, inputs]: [usize; 2]) -> Result<Matrix, Cause> {
        let step = format!("/{}/MatMul_quant", name.replace('.', "/").replace("layer/", "layer."));
        let factor = self.factors.get(&step).ok_or(UNFIT)?;
        let [scales, zeros] = self.quantization(factor.trim_end_matches("_quantized"), outputs)?;
        let tensor = self.stored(factor, DataType::INT8, 1)?;
        if tensor.shape != [inputs, outputs] || zeros.iter().any(|&zero| zero != 0.0) {
            return Err(UNFIT.into());
        }
        Ok(Matrix::Bytes(Quantized::new(Arc::clone(&self.file), tensor.place.start, scales.to_vec())))
    }
}

#[cfg(test)]
mod tests {
    use super::super::Onnx;
    use super::*;

    #[test]
    #[ignore = "needs the model that scripts/test-model fetches"]
    fn the_default_model_is_taken_and_gives_what_its_graph_does() {
        let file = Path::new(&std::env::var_os("BOOKIE_TEST_MODEL").unwrap()).join("onnx/model_quantized.onnx");
        let tokens = [101, 1996, 11308, 4832, 2011, 1996, 4971, 102];
        let (bert, of_graph) = (load(&file).unwrap(), Onnx::load(&file).unwrap().states(&tokens).unwrap());
        let [unpacked, packing, packed] = [(); 3].map(|()| bert.states(&tokens).unwrap());
        assert!(unpacked == packing && packing == packed);
        let [own, of_graph] =
            [packed, of_graph].map(|states| crate::pooling::unit_mean(&states, tokens.len()).unwrap());
        assert!(own.iter().zip(of_graph).map(|(a, b)| a * b).sum::<f32>() > 0.995);
    }
}
