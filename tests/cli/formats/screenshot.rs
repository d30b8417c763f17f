//! The README's example, and the SVG screenshot of its output.

use std::fs;
use std::path::Path;

use super::{assert_is_current, read_project_file, resolve_project_path};
use crate::sandbox::{RunResult, Sandbox};

const COMMAND: &str = "check testdata/example/head --base-path testdata/example/base";
const COLUMNS: usize = 118;
const LINE_HEIGHT: usize = 17;

fn copy_directory(source: &Path, destination: &Path) {
    fs::create_dir_all(destination).unwrap();
    for entry in fs::read_dir(source).unwrap().map(Result::unwrap) {
        let (source, destination) = (entry.path(), destination.join(entry.file_name()));
        if source.is_dir() {
            copy_directory(&source, &destination);
        } else {
            fs::copy(source, destination).unwrap();
        }
    }
}

fn create_example_sandbox() -> Sandbox {
    let sandbox = Sandbox::with_files(&[]);
    copy_directory(&resolve_project_path("testdata/example"), &sandbox.resolve_path("testdata/example"));
    sandbox
}

#[test]
fn readme_example_reports_four_errors() {
    assert!(read_project_file("README.md").contains(&format!("cargo run -- {COMMAND}\n")));
    let expected = [
        "error[owner-scope] testdata/example/head/deploy/addons.yaml:6",
        "error[toleration-mismatch] testdata/example/head/deploy/hyperconverged.yaml:12",
        "error[immutable-field] testdata/example/head/deploy/web.yaml:9",
        "error[yaml-tab] testdata/example/head/pkg/render/render.go:16",
    ];
    assert_eq!(
        create_example_sandbox().run_check(&Vec::from_iter(COMMAND.split(' ').skip(1))).list_findings(),
        expected
    );
}

#[test]
fn screenshot_is_current() {
    let sandbox = create_example_sandbox();
    let mut command = sandbox.build_kubevet_command(&Vec::from_iter(COMMAND.split(' ')));
    let output = RunResult::from_command(command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1")).stdout;
    // Windows consoles use a different palette.
    if cfg!(unix) {
        assert_is_current("docs/example.svg", &render_svg(&format!("$ kubevet {COMMAND}\n{output}")));
    }
}

/// Renders `text`, which contains ANSI color codes, as an SVG image of a terminal.
fn render_svg(text: &str) -> String {
    let mut characters = Vec::new();
    let mut class = String::new();
    for (index, segment) in text.split("\x1b[").enumerate() {
        let (code, text) = if index == 0 { ("0", segment) } else { segment.split_once('m').unwrap() };
        class = if code == "0" { String::new() } else { format!("{class} c{code}") };
        characters.extend(text.chars().map(|character| (character, class.trim().to_owned())));
    }
    let lines = characters.split_inclusive(|(character, _)| *character == '\n');
    let rows: Vec<_> = lines.flat_map(|line| line.chunks(COLUMNS)).collect();
    let (width, height) = (COLUMNS * 8 + 12, (rows.len() + 1) * LINE_HEIGHT + 8);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" xml:space="preserve">
<style>
text {{ font: 13px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; fill: #d7dae0; white-space: pre }}
.c1 {{ font-weight: bold }} .c91 {{ fill: #ff7b72 }} .c94 {{ fill: #79b8ff }} .c96 {{ fill: #56d4dd }}
</style>
<rect width="100%" height="100%" rx="6" fill="#161b22"/>
"##
    );
    for (index, row) in rows.iter().enumerate() {
        svg += &format!(r#"<text x="14" y="{}">"#, (index + 1) * LINE_HEIGHT + 8);
        for styled_run in row.chunk_by(|left, right| left.1 == right.1) {
            let text = String::from_iter(styled_run.iter().map(|(character, _)| character));
            let text = text.trim_end_matches('\n').replace('&', "&amp;").replace('<', "&lt;");
            svg += &if styled_run[0].1.is_empty() {
                text
            } else {
                format!(r#"<tspan class="{}">{text}</tspan>"#, styled_run[0].1)
            };
        }
        svg += "</text>\n";
    }
    svg + "</svg>\n"
}
