//! Boundary values for the server's validation.

use fastrand::Rng;
use serde_json::{Value, json};

pub const NUMBERS: [i64; 16] =
    [-1, 0, 0, 1, 2, 7, 31, 101, 256, 599, 644, 3601, 65536, 100_001, 2_000_000_001, 1 << 31];
pub const QUANTITIES: [&str; 12] = ["0", "-1", "1", "0.5", "1m", "1500m", "3", "3Mi", "1G", "64Gi", "1e3", "1GB"];
pub const INT_OR_STRING_VALUES: [&str; 8] = ["0%", "100%", "101%", "5", "1.5%", "http", "-1%", ""];
pub const STRINGS: [&str; 26] = [
    "",
    "",
    "a",
    "7",
    "*",
    ".",
    "..",
    "None",
    "Other",
    "a.b",
    "a/b",
    "/a",
    "a b",
    "example.com/a",
    "system-a",
    "127.0.0.1",
    "192.0.2.300",
    "2001:db8::1",
    "10.0.0.0/33",
    "10.0.0.1/8",
    "10.96.0.99",
    "010.0.0.1",
    "::ffff:192.0.2.1",
    "kubernetes.io/a",
    "localhost/a",
    "a:latest",
];

pub fn choose_random<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

/// Returns the Go zero value for `schema`, which the server may or may not distinguish from an absent field.
pub fn get_zero_value(schema: &Value) -> Value {
    match schema["type"].as_str() {
        Some("integer" | "number") => json!(0),
        Some("boolean") => json!(false),
        Some("array") => json!([]),
        Some("object") => json!({}),
        _ => json!(""),
    }
}

/// Returns `quantity` expressed in the next smaller unit.
pub fn convert_to_smaller_unit(quantity: &Value) -> Option<Value> {
    let text = quantity.as_str().map_or_else(|| quantity.to_string(), str::to_owned);
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (factor, smaller_unit) = match unit {
        "" => (1000.0, "m"),
        "m" => (1000.0, "u"),
        "Mi" => (1024.0, "Ki"),
        "Gi" => (1024.0, "Mi"),
        "Ti" => (1024.0, "Gi"),
        _ => return None,
    };
    Some(format!("{}{smaller_unit}", number.parse::<f64>().ok()? * factor).into())
}

pub fn mutate_string(rng: &mut Rng, text: &str) -> String {
    let characters: Vec<_> = text.chars().collect();
    let (prefix, suffix) = characters.split_at(rng.usize(..=characters.len()));
    let (prefix, suffix) = (String::from_iter(prefix), String::from_iter(suffix));
    match rng.u8(..12) {
        0 => text.to_uppercase(),
        1 => text.to_lowercase(),
        2 => prefix,
        3 => format!("{text:a<0$}", choose_random(rng, &[16, 53, 63, 64, 64, 253, 254])),
        4 | 5 => format!("{}{text}", choose_random(rng, &["-", "/", "../", "1", " ", "*.", "."])),
        6 | 7 => format!("{text}{}", choose_random(rng, &["-", ".", "/", "/..", " ", "s", "0", "-2", "\n"])),
        _ => format!(
            "{prefix}{}{suffix}",
            choose_random(rng, &["_", ".", "-", "/", ":", " ", "=", "%", "A", "9", ",", "é"])
        ),
    }
}
