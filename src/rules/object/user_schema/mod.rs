//! `schemas:`: the user's JSON Schemas, for a kind or for one free-form field of it.

mod load;
mod violations;

use std::sync::Arc;

use anyhow::{Result, bail};

use crate::diagnostics::{Rule, ViolationSink, code, message};
use crate::index::Repository;
use crate::rules::ObjectContext;

use load::CompiledSchema;
pub use violations::Instance;

pub fn validate_schemas(repository: Repository) -> Result<()> {
    for entry in &repository.config.schemas {
        if let Err(error) = &*get_schema(repository, &entry.file) {
            bail!("{error:#}");
        }
    }
    Ok(())
}

pub fn check_object(context: &ObjectContext, violations: &mut ViolationSink) {
    let (object, repository) = (context.object, context.repository);
    for entry in repository.config.schemas.iter().filter(|entry| object.is_kind(&entry.api_group, &entry.kind)) {
        let root = entry.field.as_ref().map_or(object.root, |field| object.root.get_path(field));
        let schema = get_schema(repository, &entry.file);
        let (Ok(schema), false) = (&*schema, root.is_null()) else { continue };
        let value = root.to_json();
        if root.has_placeholders() {
            violations.skip_check(root, message!("the schema {} was not applied to unknown values", code(&entry.file)));
        } else if schema.validator.is_valid(&value) {
            continue;
        }
        let instance = Instance::new(root, !context.manifest.context.role.is_complete());
        for error in schema.validator.iter_errors(&value).flat_map(|error| instance.convert_error(&error)) {
            let violation = violations.report(Rule::Schema, error.span, error.message).help(error.help);
            violation.missing_field = error.missing_field;
            violation.constraint = error.keyword;
            for (path, span) in &schema.files {
                violation.related(path, *span, "the JSON Schema is defined here");
            }
        }
    }
}

pub fn get_schema(repository: Repository, path: &str) -> Arc<Result<CompiledSchema>> {
    #[derive(PartialEq, Eq, Hash)]
    struct SchemaKey(String);
    repository.files.query(SchemaKey(path.to_owned()), || CompiledSchema::load(repository.files, path))
}
