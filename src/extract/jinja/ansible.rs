//! Finds the Ansible tasks that render a template, which determine its options and its destination.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::options::Options;
use crate::path;
use crate::vfs::{File, FileSet, Language};
use crate::yaml::{self, Node};

const TEMPLATE_MODULES: [&str; 3] = ["template", "ansible.builtin.template", "ansible.legacy.template"];
const VARIABLE_DIRECTORIES: [&str; 4] = ["defaults", "group_vars", "host_vars", "vars"];
/// Variables may refer to each other in a cycle.
const MAX_SUBSTITUTIONS: usize = 16;
const MAX_PATH_LENGTH: usize = 4096;

/// How the tasks of its role use a template.
#[derive(Default)]
pub struct TemplateUsage {
    /// The options that the template may be rendered with. Empty if they are unknown.
    pub options: Vec<Options>,
    /// The `dest` of each task that names the template, with variables.
    pub destinations: Vec<String>,
    /// A task patches or deletes the template's objects, which therefore need not be complete.
    pub is_partial: bool,
}

#[derive(Default)]
struct Role {
    tasks: Vec<TemplateTask>,
    /// The string arguments of the tasks that patch or delete.
    partial_arguments: Vec<String>,
    /// Something other than the `template` module, such as a lookup, sets an option of Jinja.
    has_other_options: bool,
}

struct TemplateTask {
    source: String,
    destination: String,
    options: Options,
}

/// The query for the template tasks of a role or a directory of playbooks.
#[derive(Hash, PartialEq, Eq)]
struct RoleTasks(String);

/// The query for the string variables. A variable with different definitions has no value.
#[derive(Hash, PartialEq, Eq)]
struct Variables;

impl TemplateTask {
    /// Returns true if `src` has variables, and the text around them matches `template`.
    fn may_render(&self, template: &str) -> bool {
        let affixes = self.source.split_once("{{").zip(self.source.rsplit_once("}}"));
        affixes.is_some_and(|((prefix, _), (_, suffix))| {
            template.starts_with(prefix.trim_start_matches("templates/")) && template.ends_with(suffix)
        })
    }
}

/// Splits `file` into the directory that holds `templates`, and the path below `templates`.
fn split_template_path(file: &str) -> Option<(&str, &str)> {
    let directory = path::ancestors(file).filter(|directory| path::file_name(directory) == "templates").last()?;
    Some((path::parent(directory), path::strip_directory(directory, file)?))
}

pub fn is_role_template(files: &FileSet, file: &str) -> bool {
    let tasks_directory = split_template_path(file).and_then(|(role, _)| path::join(role, "tasks"));
    tasks_directory.is_some_and(|directory| !files.files_under(&directory).is_empty())
}

pub fn find_usage(files: &FileSet, file: &str) -> TemplateUsage {
    let Some((directory, template)) = split_template_path(file) else { return TemplateUsage::default() };
    let role = files.query(RoleTasks(directory.to_owned()), || load_role(files, directory));
    let named_tasks = role.tasks.iter().filter(|task| task.source.rsplit("templates/").next() == Some(template));
    let mut options: Vec<_> = named_tasks.clone().map(|task| task.options).collect();
    if options.is_empty() {
        options.extend(role.tasks.iter().filter(|task| task.may_render(template)).map(|task| task.options));
    }
    if options.is_empty() && !role.has_other_options && is_role_template(files, file) {
        options.push(Options::ANSIBLE);
    }
    TemplateUsage {
        options,
        destinations: named_tasks.map(|task| task.destination.clone()).collect(),
        is_partial: role.partial_arguments.iter().any(|argument| argument.contains(path::file_name(template))),
    }
}

/// Returns `text` with its leading variables resolved, as far as the repository defines them.
pub fn resolve_variables(files: &FileSet, mut text: String) -> String {
    for _ in 0..MAX_SUBSTITUTIONS {
        let Some((before, rest)) = text.split_once("{{") else { break };
        let Some((name, after)) = rest.split_once("}}") else { break };
        let variables = files.query(Variables, || index_variables(files));
        let Some(Some(value)) = variables.get(name.trim()) else { break };
        text = format!("{before}{value}{after}");
    }
    text
}

fn load_role(files: &FileSet, directory: &str) -> Role {
    let may_hold_tasks = |file: &&Arc<File>| {
        let relative_path = path::strip_directory(directory, &file.path).unwrap_or_default();
        file.language == Some(Language::Yaml) && (relative_path.starts_with("tasks/") || !relative_path.contains('/'))
    };
    let mut role = Role::default();
    for_each_root(files.files_under(directory).iter().filter(may_hold_tasks), |root| collect_tasks(root, &mut role));
    role
}

fn collect_tasks(node: Node, role: &mut Role) {
    if let Some(source) = node.get("src").as_str().filter(|_| TEMPLATE_MODULES.contains(&node.key)) {
        let mut options = Options::ANSIBLE;
        node.entries().for_each(|entry| options.set_option(entry.key, entry.as_bool()));
        let destination = node.get("dest").as_str().unwrap_or_default().to_owned();
        return role.tasks.push(TemplateTask { source: source.to_owned(), destination, options });
    }
    if matches!(node.get("state").as_str(), Some("absent" | "patched")) || node.get("merge_type").is_set() {
        let arguments = ["definition", "resource_definition", "template"].map(|key| node.get(key).as_str());
        role.partial_arguments.extend(arguments.into_iter().flatten().map(str::to_owned));
    }
    let mentions_option = |text: &str| ["_blocks", "_start_string"].iter().any(|suffix| text.contains(suffix));
    role.has_other_options |= mentions_option(node.key) || node.as_str().is_some_and(mentions_option);
    node.children().iter().for_each(|child| collect_tasks(*child, role));
}

fn index_variables(files: &FileSet) -> FxHashMap<String, Option<String>> {
    let mut variables = FxHashMap::default();
    let variable_files = files
        .files_in_language(Language::Yaml)
        .filter(|file| path::has_ancestor_named(&VARIABLE_DIRECTORIES, &file.path));
    for_each_root(variable_files, |root| {
        for entry in root.entries() {
            let value = entry.as_str().filter(|value| value.len() <= MAX_PATH_LENGTH);
            let known = variables.entry(entry.key.to_owned()).or_insert_with(|| value.map(str::to_owned));
            known.take_if(|known| Some(known.as_str()) != value);
        }
    });
    variables
}

fn for_each_root<'f>(files: impl Iterator<Item = &'f Arc<File>>, mut visit: impl FnMut(Node)) {
    for text in files.filter_map(|file| file.text().ok()) {
        yaml::for_each_document(&text, |document| document.root.into_iter().for_each(&mut visit));
    }
}
