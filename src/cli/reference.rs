//! The commands that print documentation.

use std::path::PathBuf;

use anstyle::Style;
use anyhow::{Result, bail};
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::arguments::Command;
use crate::config::{self, Config};
use crate::diagnostics::Rule;
use crate::git::{BaseSpec, Git};
use crate::linter::{Options, Session};
use crate::output::escape_text;
use crate::output::manual::RulePage;
use crate::rules::BUILT_IN_RULES;
use crate::rules::cluster::policy::{Policies, Policy};
use crate::text::find_closest_match;

const BOLD: Style = Style::new().bold();

pub fn list_rules(config: Option<PathBuf>) -> Result<String> {
    let format_row = |id: &str, level: &str, has_fix: bool, summary: &str| {
        let (id, fix, summary) = (escape_text(id), if has_fix { "fix" } else { "" }, escape_text(summary));
        format!("{BOLD}{id:23}{BOLD:#} {level:8} {fix:4} {summary}\n")
    };
    let pages = BUILT_IN_RULES.iter().filter_map(|rule| Some((rule, RulePage::from_rule(rule)?)));
    let mut text: String =
        pages.map(|(rule, page)| format_row(rule.id(), page.level(), page.has_fix(), page.summary())).collect();
    text.extend(
        load_policies(config)?
            .iter()
            .map(|policy| format_row(policy.rule.id(), policy.level(), false, &policy.format_summary())),
    );
    Ok(text)
}

pub fn explain_rule(id: &str, config: Option<PathBuf>) -> Result<String> {
    if let Some(page) = BUILT_IN_RULES.iter().find(|rule| rule.id() == id).and_then(RulePage::from_rule) {
        return Ok(render_markdown(page.markdown));
    }
    let policies = load_policies(config)?;
    if let Some(policy) = policies.iter().find(|policy| policy.rule.id() == id) {
        return Ok(render_markdown(&policy.format_page()));
    }
    let ids = BUILT_IN_RULES.iter().chain(policies.iter().map(|policy| &policy.rule)).map(Rule::id);
    match find_closest_match(id, ids) {
        Some(suggestion) => bail!("there is no rule `{id}`; did you mean `{suggestion}`?"),
        None => bail!("there is no rule `{id}`; `kubevet rules` lists them"),
    }
}

/// Loads the repository's policies. Outside a repository, returns none: the directory may be too large to scan.
fn load_policies(config: Option<PathBuf>) -> Result<Vec<Policy>> {
    let working_directory = std::env::current_dir()?;
    let is_repository =
        Git::discover(&working_directory).is_some() || working_directory.join(config::FILE_NAME).exists();
    if config.is_none() && !is_repository {
        return Ok(Vec::new());
    }
    let options = Options { working_directory, config, base: BaseSpec::None, ..Options::default() };
    Ok(Policies::load(Session::open(options)?.create_context().repository)?.policies)
}

/// Renders `markdown` for a terminal, with bold headings and indented code blocks.
fn render_markdown(markdown: &str) -> String {
    let (mut text, mut fence) = (String::new(), None);
    for line in markdown.lines().map(escape_text) {
        let backtick_count = line.bytes().take_while(|&byte| byte == b'`').count();
        match fence {
            None if backtick_count >= 3 => fence = Some(backtick_count),
            Some(opening) if backtick_count == opening => fence = None,
            Some(_) => text += &format!("    {line}\n"),
            None if line.starts_with('#') => {
                text += &format!("{BOLD}{}{BOLD:#}\n", line.trim_start_matches(['#', ' ']))
            }
            None => text += &format!("{line}\n"),
        }
    }
    text
}

pub fn generate_completions(shell: Shell) -> String {
    let rules: Vec<_> = BUILT_IN_RULES.iter().map(Rule::id).collect();
    let mut command = Command::command()
        .mut_subcommand("explain", |explain| explain.mut_arg("rule", |rule| rule.value_parser(rules)));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "kubevet", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// Generates one man page for all commands, with the flags of `check`.
pub fn generate_man_page() -> Result<String> {
    let (command, mut page) = (Command::command(), Vec::new());
    let commands = command.get_subcommands().map(|command| {
        format!(".TP\n\\fB{}\\fR\n{}\n", command.get_name(), command.get_about().cloned().unwrap_or_default())
    });
    let main_page = Man::new(command.clone());
    main_page.render_title(&mut page)?;
    main_page.render_name_section(&mut page)?;
    main_page.render_synopsis_section(&mut page)?;
    page.extend(format!(".SH COMMANDS\n{}", commands.collect::<String>()).bytes());
    if let Some(check) = command.find_subcommand("check").cloned().map(Man::new) {
        check.render_options_section(&mut page)?;
        check.render_extra_section(&mut page)?;
    }
    Ok(String::from_utf8(page)?)
}

pub fn generate_config_schema() -> String {
    format!("{:#}\n", schemars::schema_for!(Config).as_value())
}
