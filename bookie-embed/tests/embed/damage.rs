use std::fs;
use std::path::Path;

use bookie_embed::Model;

use crate::tiny_bert;

#[track_caller]
fn assert_refused(folder: &Path, words: &[&str]) {
    let message = Model::load(folder).and_then(|model| model.embed("old maps")).unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

/// Each file in turn is cut short, emptied, overwritten and removed.
pub(crate) fn assert_damage_is_named(folder: &Path) {
    for file in bookie_embed::files(folder).unwrap() {
        let (name, intact) = (file.file_name().unwrap().to_str().unwrap(), fs::read(&file).unwrap());
        let page = b"<html>Sign in to continue</html>";
        for damaged in [&intact[..intact.len() / 2], &intact[..intact.len() - 1], &[], page, &[0; 999], &[0xff; 999]] {
            fs::write(&file, damaged).unwrap();
            assert_refused(folder, &[name]);
        }
        fs::remove_file(&file).unwrap();
        assert_refused(folder, &[name]);
        fs::write(&file, intact).unwrap();
    }
}

#[test]
fn a_damaged_file_is_named() {
    assert_damage_is_named(tiny_bert::folder().path());
}

#[test]
fn a_missing_folder_is_named() {
    assert_refused(&tiny_bert::folder().path().join("elsewhere"), &["elsewhere", "no such folder"]);
}

#[test]
fn an_onnx_field_that_claims_a_petabyte_is_not_allocated() {
    let folder = tiny_bert::folder();
    // A graph, an initializer in it, and its raw data of 2^50 bytes.
    let bytes = [0x3a, 11, 0x2a, 9, 0x4a, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x02];
    fs::write(folder.path().join("model.onnx"), bytes).unwrap();
    assert_refused(folder.path(), &["model.onnx", "cut short"]);
}

#[test]
fn files_that_do_not_belong_together_are_refused() {
    for (file, from, to, cause) in [
        ("config.json", r#""bert""#, r#""mpnet""#, "only a plain BERT"),
        ("config.json", r#"heads":2"#, r#"heads":0"#, "num_attention_heads"),
        ("config.json", r#"layers":2"#, r#"layers":3"#, "it has no encoder.layer.2"),
        ("config.json", r#"size":16"#, r#"size":32"#, "does not have the shape"),
        ("tokenizer.json", r#""old":5"#, r#""old":6"#, "does not fit"),
    ] {
        let folder = tiny_bert::folder();
        let file = folder.path().join(file);
        fs::write(&file, fs::read_to_string(&file).unwrap().replace(from, to)).unwrap();
        assert_refused(folder.path(), &[cause]);
    }
}

#[test]
fn weights_that_are_not_numbers_give_no_vector() {
    let folder = tiny_bert::folder();
    let file = folder.path().join("model.safetensors");
    let mut bytes = fs::read(&file).unwrap();
    bytes.last_chunk_mut::<64>().unwrap().fill(0xff);
    fs::write(&file, bytes).unwrap();
    assert_refused(folder.path(), &["model.safetensors", "no usable numbers"]);
}

#[test]
fn a_file_cut_under_a_loaded_model_is_an_error() {
    let folder = tiny_bert::folder();
    let model = Model::load(folder.path()).unwrap();
    fs::write(folder.path().join("model.safetensors"), "").unwrap();
    assert!(model.embed("old maps").unwrap_err().to_string().contains("model.safetensors"));
}
