#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    kubevet::yaml::for_each_document(text, |document| {
        kubevet_fuzz::for_each_span(document, |span| assert!(text.get(span.range()).is_some(), "{span:?}"));
    });
});
