//! A BERT of two layers and six tokens, whose weights follow from their names.

use std::fs;

use safetensors::tensor::{Dtype, TensorView};
use serde_json::json;
use tempfile::TempDir;

pub(crate) fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let tokenizer = json!({
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
            "vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "map": 3, "##s": 4, "old": 5},
        },
    });
    let config = json!({
        "model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12,
        "hidden_size": 8, "intermediate_size": 16, "num_attention_heads": 2, "num_hidden_layers": 2,
    });
    fs::write(folder.path().join("tokenizer.json"), tokenizer.to_string()).unwrap();
    fs::write(folder.path().join("config.json"), config.to_string()).unwrap();
    fs::write(folder.path().join("model.safetensors"), weights()).unwrap();
    folder
}

fn weights() -> Vec<u8> {
    let tables = [("word", 6), ("position", 128), ("token_type", 2)];
    let mut shapes =
        tables.map(|(table, rows)| (format!("embeddings.{table}_embeddings.weight"), vec![rows, 8])).to_vec();
    let mut add = |name: &str, shape: &[usize]| {
        shapes.extend([(format!("{name}.weight"), shape.to_vec()), (format!("{name}.bias"), shape[..1].to_vec())]);
    };
    add("embeddings.LayerNorm", &[8]);
    for layer in ["encoder.layer.0", "encoder.layer.1"] {
        for part in ["self.query", "self.key", "self.value", "output.dense"] {
            add(&format!("{layer}.attention.{part}"), &[8, 8]);
        }
        add(&format!("{layer}.attention.output.LayerNorm"), &[8]);
        add(&format!("{layer}.intermediate.dense"), &[16, 8]);
        add(&format!("{layer}.output.dense"), &[8, 16]);
        add(&format!("{layer}.output.LayerNorm"), &[8]);
    }
    let data: Vec<Vec<u8>> = shapes.iter().map(|(name, shape)| numbers(name, shape.iter().product())).collect();
    let views = shapes.iter().zip(&data);
    let views = views.map(|((name, shape), data)| (name, TensorView::new(Dtype::F32, shape.clone(), data).unwrap()));
    safetensors::serialize(views, None).unwrap()
}

fn numbers(name: &str, count: usize) -> Vec<u8> {
    let seed: usize = name.bytes().map(usize::from).sum();
    (0..count).flat_map(|i| (((i * i * 7 + i * 13 + seed) % 101) as f32 / 50.0 - 1.0).to_le_bytes()).collect()
}
