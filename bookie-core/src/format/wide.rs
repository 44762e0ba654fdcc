//! Lets a loop use the vector and bit-counting instructions of the processor that it runs on.

/// `work` must be `#[inline(always)]`, or it is compiled for the oldest processor like all else.
#[inline(always)]
pub(crate) fn with_wide_instructions<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}
