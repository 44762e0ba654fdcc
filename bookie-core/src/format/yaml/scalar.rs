//! Typing of plain scalars by the YAML 1.2 core schema.

use serde_json::{Number, Value};

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;
const OUT_OF_RANGE: &str = "A number cannot be held exactly.";

/// The typed value of `text`, or `None` when it is a string.
pub(super) fn resolve(text: &str) -> Result<Option<Value>, &'static str> {
    Ok(Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) => return Ok(None),
        _ => return Ok(number(text)?.map(Value::Number)),
    }))
}

fn number(text: &str) -> Result<Option<Number>, &'static str> {
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix)
            && !digits.is_empty()
            && digits.chars().all(|digit| digit.is_digit(radix))
        {
            let value = u64::from_str_radix(digits, radix).map_err(|_| OUT_OF_RANGE)?;
            return exact(value as f64).map(Some);
        }
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if matches!(unsigned, ".inf" | ".Inf" | ".INF") || matches!(text, ".nan" | ".NaN" | ".NAN") {
        return Err("Infinity and NaN are not supported.");
    }
    // Rust's float grammar is the core schema's, plus words such as `inf`.
    let numeric = unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.');
    let Some(value) = text.parse::<f64>().ok().filter(|_| numeric) else { return Ok(None) };
    if significant_digits(unsigned) != significant_digits(&format!("{:e}", value.abs())) {
        return Err(OUT_OF_RANGE);
    }
    exact(value).map(Some)
}

fn significant_digits(decimal: &str) -> String {
    let mantissa = decimal.split(['e', 'E']).next().unwrap_or_default();
    mantissa.replace('.', "").trim_matches('0').to_owned()
}

/// One representation for each value, as in JavaScript: `1.0` and `1` are equal.
pub(super) fn exact(value: f64) -> Result<Number, &'static str> {
    if value.abs() > MAX_SAFE_INTEGER {
        Err(OUT_OF_RANGE)
    } else if value.fract() == 0.0 {
        Ok(Number::from(value as i64))
    } else {
        Number::from_f64(value).ok_or(OUT_OF_RANGE)
    }
}
