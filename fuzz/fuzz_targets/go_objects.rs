//! Fuzzes the Go parser and the evaluation of each declaration.

#![no_main]

use std::path::PathBuf;
use std::sync::Arc;

use kubevet::extract::go::objects::{self, Analyzer, Loader, PackageArena, Referrers};
use kubevet::vfs::{File, FileSet};
use kubevet::yaml::Arena;

const HEADER: &str = "package a\nimport (c \"k8s.io/api/core/v1\"; m \"k8s.io/apimachinery/pkg/apis/meta/v1\")\n";

libfuzzer_sys::fuzz_target!(|code: &str| {
    let text = format!("{HEADER}{code}");
    objects::may_build_objects("a.go", &text);
    let files = FileSet::new(PathBuf::new(), vec![Arc::new(File::in_memory("a.go", text.into_bytes()))], Vec::new());
    let (arena, packages) = (Arena::new(), PackageArena::new());
    let analyzer = Analyzer { loader: &Loader::new(&files, &packages), arena: &arena };
    for item in analyzer.find_source("a.go").into_iter().flat_map(|source| source.iter_items()) {
        for object in
            [Referrers::Replacing, Referrers::Comparing].into_iter().flat_map(|it| analyzer.evaluate(item, it).objects)
        {
            let origin = object.locate(object.root.span).origin;
            assert!(origin.source.text.get(origin.span.range()).is_some());
        }
    }
});
