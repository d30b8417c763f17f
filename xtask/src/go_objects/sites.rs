//! Finds the lines of formatted Go where a fault can be injected. Shares no code with kubevet's parser.

const MISSPELLED_KEY: &str = r#""node-role.kubernetes.io/contorl-plane""#;
const NAMESPACED_OWNER: &str = r#"{APIVersion: "apps/v1", Kind: "Deployment", Name: "owner", UID: "1"}"#;
const CLUSTER_SCOPED_KINDS: [&str; 11] = [
    "APIService",
    "CSIDriver",
    "ClusterRole",
    "ClusterRoleBinding",
    "CustomResourceDefinition",
    "MutatingWebhookConfiguration",
    "Namespace",
    "PersistentVolume",
    "PriorityClass",
    "StorageClass",
    "ValidatingWebhookConfiguration",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    TolerationKey,
    CrossScopeOwner,
    ImmutableField,
}

pub struct Site {
    pub fault: Fault,
    /// The 1-based line of the fault after injection.
    pub line: usize,
    /// The new line is inserted, instead of replacing the existing one.
    is_insertion: bool,
    new_line: String,
}

impl Fault {
    pub const ALL: [Self; 3] = [Self::TolerationKey, Self::CrossScopeOwner, Self::ImmutableField];

    pub fn rule_id(self) -> &'static str {
        match self {
            Self::TolerationKey => "toleration-mismatch",
            Self::CrossScopeOwner => "owner-scope",
            Self::ImmutableField => "immutable-field",
        }
    }
}

/// Returns `text` with a fault at each of `sites`, which are sorted by line, and the new line of each fault.
pub fn inject_faults(text: &str, sites: &[&Site]) -> (String, Vec<usize>) {
    let (mut lines, mut fault_lines, mut inserted_count) = (Vec::from_iter(text.lines()), Vec::new(), 0);
    for site in sites {
        let line = *fault_lines.push_mut(site.line + inserted_count);
        lines.splice(line - 1..line - usize::from(site.is_insertion), [site.new_line.as_str()]);
        inserted_count += usize::from(site.is_insertion);
    }
    (lines.join("\n") + "\n", fault_lines)
}

pub fn find_sites(text: &str) -> Vec<Site> {
    let lines: Vec<_> = text.lines().collect();
    let (mut sites, mut parents) = (Vec::new(), Vec::<&str>::new());
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        parents.retain(|parent| measure_indentation(parent) < measure_indentation(line));
        let children = lines[index + 1..]
            .iter()
            .take_while(|it| it.is_empty() || measure_indentation(it) > measure_indentation(line));
        let has_field = |name: &str| children.clone().any(|child| child.trim_start().starts_with(name));
        if !line.trim_start().starts_with("//") {
            let insertion = find_insertion(line, &parents, has_field).map(|edit| (edit, true));
            let edit = insertion.or_else(|| find_replacement(line.trim(), &parents).map(|edit| (edit, false)));
            sites.extend(edit.map(|((fault, new_line), is_insertion)| Site {
                fault,
                line: index + 1 + usize::from(is_insertion),
                is_insertion,
                new_line,
            }));
        }
        parents.push(line);
    }
    sites
}

/// Returns a field or an entry to add to the literal that `line` opens.
fn find_insertion(line: &str, parents: &[&str], has_field: impl Fn(&str) -> bool) -> Option<(Fault, String)> {
    let is_cluster_scoped =
        || CLUSTER_SCOPED_KINDS.iter().any(|kind| find_qualifier(parents.last().unwrap_or(&""), kind).is_some());
    if let Some(core) = find_qualifier(line, "PodSpec").filter(|_| !has_field("Tolerations:")) {
        Some((Fault::TolerationKey, format!("Tolerations: []{core}.Toleration{{{{Key: {MISSPELLED_KEY}}}}},")))
    } else if let Some(meta) =
        find_qualifier(line, "ObjectMeta").filter(|_| is_cluster_scoped() && !has_field("OwnerReferences:"))
    {
        Some((Fault::CrossScopeOwner, format!("OwnerReferences: []{meta}.OwnerReference{{{NAMESPACED_OWNER}}},")))
    } else if line.trim() == "MatchLabels: map[string]string{" && is_workload_selector(parents) {
        Some((Fault::ImmutableField, r#""injected": "true","#.to_owned()))
    } else {
        None
    }
}

/// Returns another value for the one-line field `line`.
fn find_replacement(line: &str, parents: &[&str]) -> Option<(Fault, String)> {
    let (field, _) = line.strip_suffix(',')?.split_once(':')?;
    let is_within =
        |type_name, depth| parents.iter().rev().take(depth).any(|it| find_qualifier(it, type_name).is_some());
    let (fault, value) = match field {
        "Key" if is_within("Toleration", 2) => (Fault::TolerationKey, MISSPELLED_KEY),
        "MatchLabels" if is_workload_selector(parents) => {
            (Fault::ImmutableField, r#"map[string]string{"injected": "true"}"#)
        }
        "Name" if is_within("RoleRef", 1) => (Fault::ImmutableField, r#""injected""#),
        "ServiceName" if is_within("StatefulSetSpec", 1) => (Fault::ImmutableField, r#""injected""#),
        _ => return None,
    };
    Some((fault, format!("{field}: {value},")))
}

fn is_workload_selector(parents: &[&str]) -> bool {
    let [.., spec, selector] = parents else { return false };
    selector.trim_start().starts_with("Selector:")
        && ["DeploymentSpec", "DaemonSetSpec", "StatefulSetSpec"]
            .iter()
            .any(|name| find_qualifier(spec, name).is_some())
}

/// Returns the package qualifier if `line` ends by opening a literal of `type_name`, or of a list of it.
fn find_qualifier<'l>(line: &'l str, type_name: &str) -> Option<&'l str> {
    let prefix = line.strip_suffix('{')?.trim_end_matches('{').strip_suffix(type_name)?.strip_suffix('.')?;
    prefix.rsplit(|character: char| !character.is_alphanumeric()).next()
}

fn measure_indentation(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == b'\t').count()
}
