//! Graphs that only look rows up, so that the vector can be worked out by hand.

use bookie_embed::Model;
use rten_onnx::onnx::{DataType, GraphProto, ModelProto, NodeProto, TensorProto, ValueInfoProto};

use crate::{assert_starts_with, tiny_bert};

const WIDTH: usize = 64;

/// Each step is an operator, its inputs and its output. In `table`, token `n` has a 1 in column `n`.
fn embed(steps: &[(&str, &[&str], &str)], rows: usize, text: &str) -> Result<Vec<f32>, bookie_embed::Error> {
    let numbers = (0..rows * WIDTH).flat_map(|at| f32::from(at / WIDTH == at % WIDTH).to_le_bytes());
    let table = TensorProto {
        name: Some("table".into()),
        dims: vec![rows as i64, WIDTH as i64],
        data_type: Some(DataType::FLOAT),
        raw_data: Some(numbers.collect::<Vec<_>>().into()),
        ..TensorProto::default()
    };
    let nodes = steps.iter().map(|&(operator, inputs, output)| NodeProto {
        op_type: Some(operator.into()),
        input: inputs.iter().map(|&name| name.into()).collect(),
        output: vec![output.into()],
        ..NodeProto::default()
    });
    let value = |name: &str| vec![ValueInfoProto { name: Some(name.into()), r#type: None }];
    let (input, output) = (value("input_ids"), value("states"));
    let graph = GraphProto { node: nodes.collect(), initializer: vec![table], input, output, value_info: Vec::new() };
    let folder = tiny_bert::folder();
    let model = ModelProto { ir_version: Some(8), graph: Some(graph), ..ModelProto::default() };
    std::fs::write(folder.path().join("model.onnx"), model.write_buf().unwrap()).unwrap();
    Model::load(folder.path())?.embed(text)
}

const LOOK_UP: &[(&str, &[&str], &str)] =
    &[("Gather", &["table", "input_ids"], "rows"), ("Identity", &["rows"], "states")];

#[test]
fn the_vector_is_the_mean_of_the_rows_however_they_are_looked_up() {
    let roundabout: &[(&str, &[&str], &str)] =
        &[("Identity", &["input_ids"], "ids"), ("Gather", &["table", "ids"], "states")];
    let twice: &[(&str, &[&str], &str)] = &[
        ("Gather", &["table", "input_ids"], "a"),
        ("Gather", &["table", "input_ids"], "b"),
        ("Add", &["a", "b"], "states"),
    ];
    for steps in [LOOK_UP, roundabout, twice] {
        assert_starts_with(&embed(steps, 6, "old map").unwrap(), &[0.0, 0.5, 0.5, 0.5, 0.0, 0.5], 1e-6);
    }
}

#[test]
fn a_token_beyond_the_table_is_an_error() {
    assert!(embed(LOOK_UP, 5, "old").unwrap_err().to_string().contains("does not fit tokenizer.json"));
}

#[test]
fn a_model_of_another_purpose_is_refused() {
    let refusal = embed(&[("Identity", &["table"], "states")], 6, "old").unwrap_err().to_string();
    assert!(refusal.contains("no embedding model"), "{refusal}");
}
