//! One layer of the encoder. States are flat, with a row for each token.

use rten_gemm::GemmOptions;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::{Matrix, NdTensorView};
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use super::Config;
use super::linear::{Linear, product};
use super::weights::Weights;
use crate::error::Cause;

pub(super) struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attention_output: Linear,
    attention_norm: Norm,
    intermediate: Linear,
    output: Linear,
    output_norm: Norm,
    heads: usize,
}

impl Layer {
    pub(super) fn load(weights: &dyn Weights, name: &str, config: &Config) -> Result<Layer, Cause> {
        let (hidden, wide) = (config.hidden_size, config.intermediate_size);
        let linear = |part: &str, shape| Linear::load(weights, &format!("{name}.{part}"), shape);
        let norm = |part: &str| Norm::load(weights, &format!("{name}.{part}"), config);
        Ok(Layer {
            query: linear("attention.self.query", [hidden, hidden])?,
            key: linear("attention.self.key", [hidden, hidden])?,
            value: linear("attention.self.value", [hidden, hidden])?,
            attention_output: linear("attention.output.dense", [hidden, hidden])?,
            attention_norm: norm("attention.output.LayerNorm")?,
            intermediate: linear("intermediate.dense", [wide, hidden])?,
            output: linear("output.dense", [hidden, wide])?,
            output_norm: norm("output.LayerNorm")?,
            heads: config.num_attention_heads,
        })
    }

    pub(super) fn apply(&self, states: &[f32]) -> Result<Vec<f32>, Cause> {
        let mut attended = self.attention_output.apply(&self.attend(states)?)?;
        add(&mut attended, states);
        self.attention_norm.apply(&mut attended);

        let mut widened = self.intermediate.apply(&attended)?;
        Gelu {}.map_mut(&mut widened);
        let mut output = self.output.apply(&widened)?;
        add(&mut output, &attended);
        self.output_norm.apply(&mut output);
        Ok(output)
    }

    fn attend(&self, states: &[f32]) -> Result<Vec<f32>, Cause> {
        let width = self.query.bias.len();
        let (tokens, head_width) = (states.len() / width, width / self.heads);
        let projected = [self.query.apply(states)?, self.key.apply(states)?, self.value.apply(states)?];
        let by_head =
            projected.each_ref().map(|all| NdTensorView::from_data([tokens, self.heads, head_width], &all[..]));
        let mut context = vec![0.0; states.len()];
        for head in 0..self.heads {
            let [queries, keys, values] = by_head.each_ref().map(|all| all.slice((.., head, ..)));
            let scaled = GemmOptions { alpha: (head_width as f32).sqrt().recip(), ..GemmOptions::default() };
            let mut weights = product(queries, keys.transposed(), scaled)?;
            for row in weights.chunks_exact_mut(tokens) {
                Softmax::new_mut(row).dispatch();
            }
            let mixed = product(Matrix::from_data([tokens, tokens], &weights[..]), values, GemmOptions::default())?;
            for (row, part) in context.chunks_exact_mut(width).zip(mixed.chunks_exact(head_width)) {
                row[head * head_width..][..head_width].copy_from_slice(part);
            }
        }
        Ok(context)
    }
}

pub(super) struct Norm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    pub(super) fn load(weights: &dyn Weights, name: &str, config: &Config) -> Result<Norm, Cause> {
        let read = |part: &str| weights.list(&format!("{name}.{part}"), config.hidden_size);
        Ok(Norm { weight: read("weight")?, bias: read("bias")?, epsilon: config.layer_norm_eps })
    }

    pub(super) fn apply(&self, states: &mut [f32]) {
        for row in states.chunks_exact_mut(self.weight.len()) {
            let mean = Sum::new(row).dispatch() / row.len() as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / row.len() as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.weight),
                element_bias: Some(&self.bias),
                ..NormalizeOptions::default()
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

pub(super) fn add(states: &mut [f32], other: &[f32]) {
    states.iter_mut().zip(other).for_each(|(state, other)| *state += other);
}
