//! Update validation for Services, whose cluster IPs and ports are allocated once.

use super::{RESTORE_HELP, Rejection, Update};
use crate::api::diff;
use crate::diagnostics::Condition;
use crate::yaml::FieldPath;

const SET_ONCE: Rejection = Rejection::Invalid("may not change once set");

pub fn check_service(update: &mut Update) {
    if !update.is_modified("spec") {
        return;
    }
    let (before, after) = update.get_values("spec.type");
    let (Some(before), Some(after)) = (before.as_str(), after.as_str()) else { return };
    if before != "ExternalName" && after != "ExternalName" {
        check_cluster_ips(update, after);
    }
    if before == "LoadBalancer" && after == "LoadBalancer" {
        update.require_unchanged(
            "spec.loadBalancerClass",
            SET_ONCE,
            "restore the old class, or give the Service a new name",
        );
        check_health_check_port(update);
    }
}

fn check_cluster_ips(update: &mut Update, service_type: &str) {
    const HELP: &str = "restore the old value, or add a second Service with a new name";
    let (before, after) = update.get_values("spec.clusterIP");
    if before.as_str() == Some("None") && matches!(service_type, "NodePort" | "LoadBalancer") {
        // If the manifest still sets `clusterIP: None`, it is invalid regardless of the stored object.
        if update.head.spec().get("clusterIP").as_str() != Some("None")
            && let Some(change) = update.find_change("spec.type")
        {
            let rejection = Rejection::Invalid("may not be `None` for NodePort or LoadBalancer services");
            update
                .reject_change(&change, "spec.clusterIPs[0]", rejection)
                .note("the stored Service is headless, and keeps `clusterIP: None`")
                .help(HELP);
        }
    } else if !after.is_null()
        && let Some(change) = update.find_change("spec.clusterIP")
    {
        let condition = (before.is_null() && after.as_str() != Some("None")).then(|| {
            Condition::assume("this assumes that the cluster allocated a different IP address to the Service")
        });
        update.reject_change(&change, "spec.clusterIP", SET_ONCE).condition(condition).help(HELP);
    } else {
        // A second IP family may be added or removed, but existing entries are immutable.
        let is_mutable = before.as_str() == Some("None") && update.get_after("spec.selector").is_null();
        let fields: &[_] = if is_mutable { &[] } else { &["spec.clusterIPs", "spec.ipFamilies"] };
        for field in fields {
            let (before, after) = update.get_values(field);
            let change = before.items().iter().zip(after.items()).enumerate().find_map(|(index, (old, new))| {
                update.resolve_comparison(diff::compare(
                    FieldPath::from_dotted(field).with_index(index),
                    *old,
                    *new,
                    &[],
                ))
            });
            if let Some(change) = change {
                update.reject_change(&change, field, SET_ONCE).help(HELP);
                return;
            }
        }
    }
}

fn check_health_check_port(update: &mut Update) {
    let (before, after) = update.get_values("spec.externalTrafficPolicy");
    if before.as_str() != Some("Local") || after.as_str() != Some("Local") {
        return;
    }
    const FIELD: &str = "spec.healthCheckNodePort";
    let Some(change) = update.find_change(FIELD).filter(|change| !change.after.is_null()) else { return };
    let violation = update.reject_change(&change, FIELD, Rejection::Forbidden("field is immutable"));
    if change.before.is_null() {
        violation
            .condition(Condition::assume("this assumes that the cluster allocated a different port to the Service"))
            .help("omit the field, so that the Service keeps its allocated port");
    } else {
        violation.help(RESTORE_HELP);
    }
}
