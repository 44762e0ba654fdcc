//! From a vector for each token to one for the text.

use crate::error::Cause;

/// The mean of the `tokens` rows in `states`, scaled to unit length.
pub(crate) fn unit_mean(states: &[f32], tokens: usize) -> Result<Vec<f32>, Cause> {
    let width = states.len() / tokens;
    let sum: Vec<f32> = (0..width).map(|column| states[column..].iter().step_by(width).sum()).collect();
    let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
    if !length.is_normal() {
        return Err("the model gives no usable numbers, so the file is damaged".into());
    }
    Ok(sum.iter().map(|value| value / length).collect())
}
