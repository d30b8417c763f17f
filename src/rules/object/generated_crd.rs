//! Validates the CRD that an operator generates from an object. If the API server rejects it, the kind is never served.

use crate::api::{KubernetesVersion, crd, validation};
use crate::diagnostics::ViolationSink;
use crate::rules::ObjectContext;
use crate::yaml::Arena;

pub fn check_object(context: &ObjectContext, output: &mut ViolationSink) {
    if !context.object.group.contains('.') || !context.manifest.context.role.is_complete() {
        return;
    }
    let arena = Arena::new();
    // All CRDs of one generator have the same schemas.
    let Some(generated) = crd::generate_crds(context.object, &arena).next() else { return };
    let mut violations = ViolationSink::default();
    validation::crd::check_crd(&generated, context.version.unwrap_or(KubernetesVersion::NEWEST), &mut violations);
    for violation in output.append_unchecked(violations) {
        output.push(violation).note("the API server rejects the CRD that the operator generates from this object");
    }
}
