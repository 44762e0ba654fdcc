//! A linear layer, with weights that are floats or bytes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::Matrix as View;
use rten_tensor::prelude::*;
use rten_vecmath::MinMax;

use super::weights::Weights;
use crate::error::Cause;
use crate::shared_file::SharedFile;

/// Added to a small float, it leaves that rounded in the last bits. Unlike `round`, this is done for many at once.
const ROUNDER: f32 = 12_582_912.0;

pub(crate) enum Matrix {
    /// Outputs by inputs.
    Floats(Vec<f32>),
    Bytes(Quantized),
}

/// Inputs by outputs. They stay on the disk until a second text needs them, since a short process has only one.
pub(crate) struct Quantized {
    file: Arc<SharedFile>,
    start: u64,
    /// For each output.
    scales: Vec<f32>,
    was_used: AtomicBool,
    packed: OnceLock<PackedBMatrix<i8>>,
}

pub(super) struct Linear {
    inputs: usize,
    matrix: Matrix,
    pub bias: Vec<f32>,
}

impl Linear {
    pub(super) fn load(weights: &dyn Weights, name: &str, shape: [usize; 2]) -> Result<Linear, Cause> {
        let (matrix, bias) = (weights.matrix(name, shape)?, weights.list(&format!("{name}.bias"), shape[0])?);
        Ok(Linear { inputs: shape[1], matrix, bias })
    }

    pub(super) fn apply(&self, states: &[f32]) -> Result<Vec<f32>, Cause> {
        let shape = [states.len() / self.inputs, self.inputs];
        match &self.matrix {
            Matrix::Floats(weights) => {
                let weights = View::from_data([self.bias.len(), self.inputs], &weights[..]);
                let options = GemmOptions { bias: Some(BiasVector::Row(&self.bias)), ..GemmOptions::default() };
                product(View::from_data(shape, states), weights.transposed(), options)
            }
            Matrix::Bytes(weights) => weights.apply(states, shape, &self.bias),
        }
    }
}

impl Quantized {
    pub(crate) fn new(file: Arc<SharedFile>, start: u64, scales: Vec<f32>) -> Self {
        Self { file, start, scales, was_used: false.into(), packed: OnceLock::new() }
    }

    /// As ONNX's `DynamicQuantizeLinear` and `MatMulInteger` do it.
    fn apply(&self, states: &[f32], shape @ [tokens, inputs]: [usize; 2], bias: &[f32]) -> Result<Vec<f32>, Cause> {
        let (least, most) = MinMax::new(states).dispatch();
        let (least, most) = (least.min(0.0), most.max(0.0));
        let scale = (most - least) / 255.0;
        let zero = (-least / scale).round_ties_even() as u8;
        let (factor, offset) = (scale.recip(), i32::from(zero) - ROUNDER.to_bits().cast_signed());
        let byte =
            |state: &f32| (state * factor + ROUNDER).to_bits().cast_signed().wrapping_add(offset).clamp(0, 255) as u8;
        let bytes = Vec::from_iter(states.iter().map(byte));

        let (gemm, weights_shape) = (GemmExecutor::<u8, i8, i32>::default(), [inputs, bias.len()]);
        let (mut sums, zeros, unpacked) = (vec![0; tokens * bias.len()], vec![zero; tokens], OnceLock::new());
        let weights = match self.packed.get() {
            Some(packed) => GemmInputB::Packed(packed),
            None => {
                let read = self.file.numbers(self.start, inputs * bias.len())?;
                let read = View::from_data(weights_shape, &unpacked.get_or_init(|| read)[..]);
                match self.was_used.swap(true, Ordering::Relaxed) {
                    true => GemmInputB::Packed(self.packed.get_or_init(|| gemm.prepack_b(read))),
                    false => GemmInputB::Unpacked(read),
                }
            }
        };
        let options = GemmOptions { a_quant: Some(QuantParams { zero_point: &zeros }), ..GemmOptions::default() };
        gemm.gemm(&mut sums, GemmInputA::Unpacked(View::from_data(shape, &*bytes)), weights, options)?;

        let mut output = Vec::with_capacity(sums.len());
        for row in sums.chunks_exact(bias.len()) {
            let each = row.iter().zip(&self.scales).zip(bias);
            output.extend(each.map(|((&sum, own_scale), bias)| sum as f32 * (scale * own_scale) + bias));
        }
        Ok(output)
    }
}

pub(super) fn product(a: View, b: View, options: GemmOptions<f32, f32, f32>) -> Result<Vec<f32>, Cause> {
    let mut output = vec![0.0; a.size(0) * b.size(1)];
    let (a, b) = (GemmInputA::Unpacked(a), GemmInputB::Unpacked(b));
    GemmExecutor::<f32, f32, f32>::default().gemm(&mut output, a, b, options)?;
    Ok(output)
}
