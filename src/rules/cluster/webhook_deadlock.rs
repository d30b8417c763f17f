//! `webhook-deadlock`: a fail-closed webhook that would block the recreation of its own pods.

use anyhow::Result;

use super::ClusterCheck;
use super::policy::{ObjectLookup, Request};
use crate::api::Scope;
use crate::api::selector::{self, all_true, any_true};
use crate::diagnostics::{Rule, ViolationSink, message, user_key};
use crate::index::{IndexedObject, Repository};
use crate::rules::ObjectContext;
use crate::vfs::File;
use crate::yaml::{Arena, Node};

pub const RULE: Rule = Rule::new_advisory("webhook-deadlock");

const WEBHOOK_CONFIGURATION_KINDS: [&str; 2] = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];
const WORKLOAD_KINDS: [&str; 4] = ["DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"];
const POD_CREATE_REQUEST: Request = Request {
    group: "",
    version: "v1",
    resource: "pods",
    name: None,
    scope: Some(Scope::Namespaced),
    operation: "CREATE",
};

struct WebhookDeadlock;

pub fn create_check(_: Repository) -> Result<Box<dyn ClusterCheck>> {
    Ok(Box::new(WebhookDeadlock))
}

impl ClusterCheck for WebhookDeadlock {
    fn may_query_objects(&self, file: &File, _: Repository) -> bool {
        WEBHOOK_CONFIGURATION_KINDS.iter().any(|kind| file.mentions_kind(kind))
    }

    fn check_object(&self, context: &ObjectContext, violations: &mut ViolationSink) {
        let object = context.object;
        if !WEBHOOK_CONFIGURATION_KINDS.contains(&object.kind)
            || object.api_version != "admissionregistration.k8s.io/v1"
            || !context.manifest.context.role.is_complete()
        {
            return;
        }
        for webhook in object.root.get("webhooks").items().iter().filter(|webhook| can_block_pod_creation(**webhook)) {
            if check_webhook(context, *webhook, violations).is_none() {
                violations
                    .skip_check(webhook, "the repository does not determine whether this webhook blocks its own pods");
            }
        }
    }
}

/// Returns whether `webhook` is in-cluster, fails closed and matches pod creation. Ignores selectors and conditions.
fn can_block_pod_creation(webhook: Node) -> bool {
    matches!(webhook.get("failurePolicy").as_str_or_empty(), Some("" | "Fail"))
        && webhook.get_path("clientConfig.service").is_set()
        && any_true(webhook.get("rules").items().iter().map(|rule| POD_CREATE_REQUEST.matches_rule(*rule, false)))
            == Some(true)
}

/// Returns `None` if the repository does not contain enough information to decide.
fn check_webhook(context: &ObjectContext, webhook: Node, violations: &mut ViolationSink) -> Option<()> {
    let (reference, arena) = (webhook.get_path("clientConfig.service"), Arena::new());
    let (name, namespace) = (reference.get("name").as_text()?, reference.get("namespace"));
    let namespace_info = ObjectLookup::default().get_namespace_info(context, namespace, &arena);
    let matches_namespace = selector::matches_selector(webhook.get("namespaceSelector"), namespace_info.labels);
    if matches_namespace == Some(false) {
        return Some(());
    }
    let services = context.repository.get_objects("", "Service");
    let service = services.find_nearest(name, namespace.as_text(), context.path)?;
    let service_selector = service.spec().get("selector");
    if service_selector.children().is_empty() && !service_selector.is_unknown() {
        return Some(());
    }
    let (namespace, workloads) =
        (namespace.as_text()?, WORKLOAD_KINDS.map(|kind| context.repository.get_objects("apps", kind)));
    let backends: Vec<_> = workloads
        .iter()
        .flat_map(|index| index.iter_by_namespace(namespace))
        .filter(|workload| workload.may_share_cluster(context.path))
        .filter(|workload| selector::matches_labels(service_selector, get_pod_labels(workload)) == Some(true))
        .collect();
    let backend = backends.first()?;
    let is_selected = backends
        .iter()
        .map(|workload| selector::matches_selector(webhook.get("objectSelector"), get_pod_labels(workload)));
    let conditions = webhook.get("matchConditions");
    let is_unconditional = conditions.items().is_empty() && !conditions.is_unknown();
    if !all_true(is_selected.chain([matches_namespace, is_unconditional.then_some(true)]))? {
        return Some(());
    }
    let message = message!(
        "this fail-closed webhook intercepts the pods of {}, which serve it: if all of them stop, none can be recreated",
        user_key(backend.name())
    );
    let violation = violations.report(RULE, webhook.get("name"), message).help(message!(
        "exclude {} with a `namespaceSelector` on `kubernetes.io/metadata.name`, or set `failurePolicy: Ignore`",
        user_key(namespace)
    ));
    service.relate_to(violation, "the webhook calls this Service");
    backend.relate_to(violation, "the Service selects the pods of this workload");
    namespace_info.relate_to(violation);
    Some(())
}

fn get_pod_labels(workload: &IndexedObject) -> Node<'_> {
    workload.spec().get_path("template.metadata.labels")
}
