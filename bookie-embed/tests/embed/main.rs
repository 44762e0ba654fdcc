//! Loads models from folders, as a host does.

mod damage;
mod onnx;
mod real_model;
mod safetensors;
mod tiny_bert;

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[track_caller]
fn assert_starts_with(vector: &[f32], expected: &[f32], tolerance: f32) {
    let is_close =
        vector.len() >= expected.len() && vector.iter().zip(expected).all(|(a, b)| (a - b).abs() < tolerance);
    assert!(is_close, "{:?} is not {expected:?}", &vector[..expected.len().min(vector.len())]);
    assert!((cosine(vector, vector) - 1.0).abs() < 1e-5);
}
