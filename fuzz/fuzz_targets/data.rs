//! Fuzzes the checks of embedded YAML, JSON and TOML.

#![no_main]

use kubevet::diagnostics::ViolationSink;
use kubevet::extract::{DataFormat, EmbeddedData, ManifestContext};
use kubevet::rules::check_data;
use kubevet::text::MappedText;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (context, map_text) = (&ManifestContext::default(), &|| MappedText::from_source(""));
    for format in [DataFormat::Yaml, DataFormat::Json, DataFormat::Toml] {
        let mut sink = ViolationSink::default();
        check_data(&EmbeddedData { format, text, file_name: "", context, map_text, file_text: text }, &mut sink);
        assert!(sink.violations().iter().all(|violation| violation.span.end() <= text.len()));
    }
});
