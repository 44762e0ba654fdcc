//! How the command is linked.

fn main() {
    let is_set = |name: &str, value: &str| std::env::var(name).is_ok_and(|set| set == value);
    let is_static = std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    // A hook is a new process for each prompt and each file read. Moving the program's 80,000 pointers to a random
    // address would take as long as all the rest of one, so it is linked at a fixed address, as Node and Python are.
    if is_set("CARGO_CFG_TARGET_OS", "linux") && is_set("CARGO_CFG_TARGET_ENV", "gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    // The main thread gets the 8 MiB of stack that it has on Linux and macOS, in place of 1 or 2.
    if is_set("CARGO_CFG_TARGET_OS", "windows") {
        let option = if is_set("CARGO_CFG_TARGET_ENV", "msvc") { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={option}{}", 8 << 20);
    }
    println!("cargo::rerun-if-changed=build.rs");
}
