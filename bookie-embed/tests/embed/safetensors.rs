use bookie_embed::{Model, files};

use crate::{assert_starts_with, tiny_bert};

/// The numbers are from a forward pass in NumPy, with 64-bit floats.
#[test]
fn the_forward_pass_agrees_with_a_reference() {
    let folder = tiny_bert::folder();
    let model = Model::load(folder.path()).unwrap();
    let known = [-0.353, 0.19207, 0.58571, 0.19812, -0.43473, 0.47414, 0.15137, -0.13958];
    let unknown = [-0.38782, 0.14956, 0.5888, 0.21656, -0.42884, 0.46527, 0.08516, -0.16127];
    assert_starts_with(&model.embed("maps old").unwrap(), &known, 1e-4);
    assert_starts_with(&model.embed("old globes").unwrap(), &unknown, 1e-4);
}

#[test]
fn a_text_is_cut_after_128_tokens() {
    let folder = tiny_bert::folder();
    let model = Model::load(folder.path()).unwrap();
    let after = |words: usize, end: &str| model.embed(&("old ".repeat(words) + end)).unwrap();
    assert_ne!(after(125, "map"), after(125, "old"));
    assert_eq!(after(126, "map"), after(126, &"é".repeat(1 << 20)));
}

#[test]
fn threads_share_a_model() {
    let folder = tiny_bert::folder();
    let model = &Model::load(folder.path()).unwrap();
    std::thread::scope(|scope| {
        for text in ["", "old maps", "map", "maps maps old"] {
            let alone = model.embed(text).unwrap();
            scope.spawn(move || (0..10).for_each(|_| assert_eq!(model.embed(text).unwrap(), alone)));
        }
    });
}

#[test]
fn the_files_are_listed_and_onnx_is_preferred() {
    let folder = tiny_bert::folder();
    let path = |name| folder.path().join(name);
    assert_eq!(files(folder.path()).unwrap(), ["tokenizer.json", "model.safetensors", "config.json"].map(path));
    std::fs::create_dir(path("onnx")).unwrap();
    for better in ["model.onnx", "onnx/model.onnx", "onnx/model_quantized.onnx"] {
        std::fs::write(path(better), "").unwrap();
        assert_eq!(files(folder.path()).unwrap(), ["tokenizer.json", better].map(path));
    }
}
