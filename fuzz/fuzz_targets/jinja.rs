#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    kubevet_fuzz::extract_manifests("app.yml.j2", &[b"apiVersion: v1\n", bytes].concat())
});
