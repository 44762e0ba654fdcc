//! Writes what follows from the table of operations and the core's types, from the repository's root.
//! `xtask surface FILE` instead lists the public items in rustdoc's JSON.

mod c;
mod shape;
mod typescript;

use std::{env, error::Error, fs};

use bookie_core::wire::{Signature, schemas, signatures};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const BANNER: &str = "// Generated from bookie-core/src/wire/operations.rs by scripts/generate. Do not edit.\n";

fn main() -> Outcome {
    match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => generate(),
        [task, file] if task == "surface" => list_surface(file),
        _ => Err("usage: xtask [surface FILE]".into()),
    }
}

fn generate() -> Outcome {
    write("bookie-ffi/src/operations.rs", &c::functions()?)?;
    write("bookie-node/src/operations.ts", &typescript::classes()?)?;
    write("tests/drivers/operations.inc", &c::driver_calls())?;
    write("tests/drivers/operations.mjs", &table_for_scenarios())?;
    write("include/bookie.schema.json", &format!("{:#}\n", schemas()))?;
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("bookie-ffi/cbindgen.toml")?)
        .with_src("bookie-ffi/src/lib.rs")
        .generate()?
        .write_to_file("include/bookie.h");
    Ok(())
}

/// Leaves a current file untouched, so that cargo does not build it again.
fn write(path: &str, text: &str) -> Outcome {
    if fs::read_to_string(path).ok().as_deref() != Some(text) {
        fs::write(path, text)?;
    }
    Ok(())
}

fn table_for_scenarios() -> String {
    let row = |operation: &Signature| {
        let Signature { writes, has_destination, .. } = operation;
        let (name, has_request) = (scenario_name(operation), operation.request.is_some());
        format!("  {name:?}: {{ writes: {writes}, hasRequest: {has_request}, hasDestination: {has_destination} }},\n")
    };
    format!("{BANNER}export const operations = {{\n{}}};\n", signatures().map(row).collect::<String>())
}

/// Such as `memory.lastDream`.
fn scenario_name(operation: &Signature) -> String {
    format!("{}.{}", operation.handle.to_lowercase(), operation.name())
}

fn list_surface(file: &str) -> Outcome {
    let api = public_api::Builder::from_rustdoc_json(file).omit_blanket_impls(true).build()?;
    api.items().for_each(|item| println!("{item}"));
    Ok(())
}
