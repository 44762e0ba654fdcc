//! Feeds libFuzzer's inputs to the target that `BOOKIE_FUZZ_TARGET` names.
#![no_main]

use std::sync::LazyLock;
use std::{env, fs};

use bookie_core::fuzzing::{self, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = env::var("BOOKIE_FUZZ_TARGET").unwrap_or_default();
    fuzzing::TARGETS.iter().find(|target| target.0 == name).expect("BOOKIE_FUZZ_TARGET must name a target").1
});

libfuzzer_sys::fuzz_target!(
    init: if let Some(file) = env::var_os("BOOKIE_FUZZ_CACHE_SEED") {
        fs::write(file, fuzzing::sound_cache()).expect("cannot write the cache's seed");
    },
    |input: &[u8]| { TARGET(input); }
);
