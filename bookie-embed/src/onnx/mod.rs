//! Runs an ONNX file with rten.

pub(crate) mod quantized_bert;
mod reader;
mod word_table;

use std::cell::RefCell;
use std::fs::File;
use std::path::Path;

use rten::{ModelOptions, NodeId, RunOptions};
use rten_onnx::onnx::{DataLocation, ModelProto, StringStringEntryProto};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;

use crate::error::Cause;
use crate::worker;
use word_table::WordTable;

const TOKEN_IDS: &str = "input_ids";

pub(crate) struct Onnx {
    graph: rten::Model,
    words: Option<WordTable>,
    token_ids: NodeId,
    /// The other inputs that this graph has, each with its value for every token of a single text.
    constants: Vec<(NodeId, i32)>,
    states: NodeId,
}

impl Onnx {
    pub(crate) fn load(path: &Path) -> Result<Onnx, Cause> {
        let file = File::open(path)?;
        let (mut model, bulk) = reader::without_bulk(&file)?;
        let mut words = None;
        if let Some((place, graph)) = bulk.zip(model.graph.as_mut()) {
            words = WordTable::take(graph, file.try_clone()?, place);
            if words.is_none() {
                model = reader::whole(&file)?;
            }
        }
        let graph = into_rten(model)?;
        let token_ids = graph.find_node(TOKEN_IDS).ok_or("it is no text model: it has no input_ids")?;
        let constants = [("attention_mask", 1), ("token_type_ids", 0)]
            .into_iter()
            .filter_map(|(name, value)| Some((graph.find_node(name)?, value)))
            .collect();
        let states = *graph.output_ids().first().ok_or("the model has no output")?;
        Ok(Onnx { graph, words, token_ids, constants, states })
    }

    /// A row for each token.
    pub(crate) fn states(&self, tokens: &[u32]) -> Result<Vec<f32>, Cause> {
        let shape = [1, tokens.len()];
        let ids: Vec<i32> = tokens.iter().map(|&token| token.cast_signed()).collect();
        let mut inputs = vec![(self.token_ids, NdTensor::from_data(shape, ids).into())];
        inputs.extend(self.constants.iter().map(|&(input, value)| (input, NdTensor::full(shape, value).into())));
        if let Some(words) = &self.words {
            inputs.push((self.graph.node_id(&words.input)?, words.rows(tokens)?.into()));
        }
        let [states] = worker::run(|pool| {
            self.graph.run_n(inputs, [self.states], Some(RunOptions::default().with_thread_pool(Some(pool.clone()))))
        })?;
        match NdTensor::<f32, 3>::try_from(states) {
            Ok(states) if states.shape()[..2] == shape => Ok(states.into_data()),
            _ => Err("it is no embedding model: its first output is not a vector for each token".into()),
        }
    }
}

/// rten takes a model only as bytes. The weights go beside them as "external data", so that they are not copied.
fn into_rten(mut model: ModelProto) -> Result<rten::Model, Cause> {
    let mut options = ModelOptions::with_all_ops();
    // Optimising takes longer than it saves on a few texts, and starts the global thread pool.
    options.enable_optimization(false);
    // Only the optimiser needs the shapes of inner values, which are much of what would be written and parsed again.
    model.graph.iter_mut().for_each(|graph| graph.value_info.clear());
    for (index, tensor) in model.graph.iter_mut().flat_map(|graph| &mut graph.initializer).enumerate() {
        let Some(bytes) = tensor.raw_data.take().map(RefCell::into_inner) else { continue };
        let name = format!("{index}.data");
        tensor.data_location = Some(DataLocation::EXTERNAL);
        tensor.external_data =
            [("location", name.clone()), ("offset", "0".into()), ("length", bytes.len().to_string())]
                .map(|(key, value)| StringStringEntryProto { key: Some(key.into()), value: Some(value) })
                .into();
        options.external_data(&name, bytes);
    }
    Ok(options.load(model.write_buf()?)?)
}
