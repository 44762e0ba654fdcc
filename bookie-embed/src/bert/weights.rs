//! Where a BERT's numbers come from. They go by the names that the `transformers` library gives them.

use std::ops::Range;

use super::linear::Matrix;
use crate::error::Cause;

pub(crate) trait Weights: Send + Sync {
    /// The list `name`, which must have `length` numbers.
    fn list(&self, name: &str, length: usize) -> Result<Vec<f32>, Cause>;

    /// Some rows of the table `name`.
    fn rows(&self, name: &str, width: usize, rows: Range<usize>) -> Result<Vec<f32>, Cause>;

    /// That of the linear layer `name`. `shape` is outputs by inputs.
    fn matrix(&self, name: &str, shape: [usize; 2]) -> Result<Matrix, Cause>;
}
