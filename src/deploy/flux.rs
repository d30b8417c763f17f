//! Flux's `postBuild` substitution.

use crate::yaml::Node;

const DISABLED_MARKER: &str = "kustomize.toolkit.fluxcd.io/substitute: disabled";

/// Substitutes the `variables` that have literal values. Other references remain, and are parsed as placeholders.
pub fn substitute_variables(rendered: &str, variables: Node) -> String {
    let documents = rendered.split_inclusive("\n---\n");
    documents
        .map(|document| {
            if document.contains(DISABLED_MARKER) {
                document.to_owned()
            } else {
                substitute_in_document(document, variables)
            }
        })
        .collect()
}

fn substitute_in_document(text: &str, variables: Node) -> String {
    let mut segments = text.split("${");
    let mut output = segments.next().unwrap_or_default().to_owned();
    for segment in segments {
        let replacement = segment.split_once('}').filter(|_| !output.ends_with('$')).and_then(|(expression, rest)| {
            let name = expression.split_once(":=").or(expression.split_once(":-")).map_or(expression, |(name, _)| name);
            let value = variables.find_entry(name)?.as_str().filter(|value| name == expression || !value.is_empty())?;
            Some([value, rest])
        });
        output.extend(replacement.unwrap_or(["${", segment]));
    }
    output
}

#[cfg(test)]
mod tests {
    use crate::yaml::{Arena, parse_documents};

    #[test]
    fn substitution_replaces_only_known_variables() {
        let arena = Arena::new();
        let variables = parse_documents("APP: web\nEMPTY: ''", &arena).next().unwrap().root.unwrap();
        let output = super::substitute_variables("${APP} ${APP:=x} $${APP} ${OTHER:=y} ${EMPTY:=z}${EMPTY}", variables);
        assert_eq!(output, "web web $${APP} ${OTHER:=y} ${EMPTY:=z}");
    }
}
