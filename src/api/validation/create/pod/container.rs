//! Containers, with their probes and hooks.

use super::{env, iter_containers, mounts, network, resources, security};
use crate::api::validation::create::address::{PORT, PORT_OR_NAME};
use crate::api::validation::create::constraint::*;
use crate::api::validation::create::text::*;
use crate::diagnostics::{message, user_value};
use crate::yaml::Node;

pub const REGULAR_CONTAINER: Constraints = &[
    Include(CONTAINER),
    Pointer(
        "restartPolicy",
        &[
            Before(34, &[Never("set it on the pod, or move the container to `initContainers`")]),
            Include(RESTART_POLICY),
        ],
    ),
];

pub const INIT_CONTAINER: Constraints = &[
    Include(CONTAINER),
    When("restartPolicy", &["Always"], SIDECAR),
    // Only sidecar containers support lifecycle hooks and probes.
    Unless(
        "restartPolicy",
        &["Always"],
        &[
            Pointer("restartPolicy", &[Before(34, &[OneOf(&["Always"])]), Include(RESTART_POLICY)]),
            Since(36, &[Optional("resizePolicy", &[Each(RESIZE_WITHOUT_RESTART)])]),
            Pointer("lifecycle", FORBIDDEN),
            Pointer("livenessProbe", FORBIDDEN),
            Pointer("readinessProbe", FORBIDDEN),
            Pointer("startupProbe", FORBIDDEN),
        ],
    ),
];

const CONTAINER: Constraints = &[
    Required("name", DNS_LABEL),
    Required("image", ANY),
    Optional("ports", network::PORTS),
    Optional("env", env::VARIABLES),
    Optional("envFrom", &[Each(env::ENV_FROM_SOURCE)]),
    Optional("resources", resources::CONTAINER_RESOURCES),
    Optional("volumeMounts", mounts::MOUNTS),
    Optional("volumeDevices", mounts::DEVICES),
    Optional("securityContext", security::CONTAINER_SECURITY_CONTEXT),
    Optional("livenessProbe", LIVENESS_OR_STARTUP_PROBE),
    Optional("startupProbe", LIVENESS_OR_STARTUP_PROBE),
    Optional(
        "readinessProbe",
        &[
            Include(PROBE),
            Pointer(
                "terminationGracePeriodSeconds",
                &[ReportAs(Invalid, &[Never("remove it: a readiness probe never terminates the container")])],
            ),
        ],
    ),
    Optional(
        "lifecycle",
        &[
            Optional("postStart", HOOK),
            Optional("preStop", HOOK),
            Pointer("stopSignal", &[NeedsGate(FeatureGate::ContainerStopSignals, ANY)]),
        ],
    ),
    Optional(
        "resizePolicy",
        &[NeedsGate(FeatureGate::InPlacePodVerticalScaling, &[Each(RESIZE_POLICY), Unique("resourceName")])],
    ),
    With(
        "restartPolicyRules",
        &[
            Always(
                "restartPolicyRules",
                &[NeedsGate(FeatureGate::ContainerRestartRules, &[Size(0, 20), Each(RESTART_RULE)])],
            ),
            IfEnabled(FeatureGate::ContainerRestartRules, &[Required("restartPolicy", ANY)]),
        ],
    ),
];

const RESTART_POLICY: Constraints =
    &[NeedsGate(FeatureGate::ContainerRestartRules, &[OneOf(&["Always", "OnFailure", "Never"])])];

const RESTART_RULE: Constraints = &[
    Always(
        "action",
        &[
            OneOf(&["Restart", "RestartAllContainers"]),
            GatedValues(FeatureGate::RestartAllContainersOnContainerExits, &["RestartAllContainers"]),
        ],
    ),
    Required("exitCodes", &[Always("operator", &[OneOf(&["In", "NotIn"])]), Optional("values", &[Size(0, 255)])]),
];

const SIDECAR: Constraints = &[IfEnabled(
    FeatureGate::ContainerRestartRules,
    &[IfDisabled(FeatureGate::RestartAllContainersOnContainerExits, &[Optional("restartPolicyRules", FORBIDDEN)])],
)];

const RESIZE_WITHOUT_RESTART: Constraints = &[When(
    "restartPolicy",
    &["RestartContainer"],
    &[Always(
        "restartPolicy",
        &[Custom(|validator, policy| {
            validator.report_invalid(policy, "must be `NotRequired` in an init container that is not a sidecar");
        })],
    )],
)];

const RESIZE_POLICY: Constraints = &[
    Required("resourceName", &[OneOf(&["cpu", "memory"])]),
    Required("restartPolicy", &[OneOf(&["NotRequired", "RestartContainer"])]),
];

const LIVENESS_OR_STARTUP_PROBE: Constraints = &[
    Include(PROBE),
    Optional("successThreshold", &[Between(1, 1)]),
    Pointer("terminationGracePeriodSeconds", POSITIVE),
];

const PROBE: Constraints = &[
    ExactlyOne(&["httpGet", "exec", "tcpSocket", "grpc"]),
    Include(ACTION),
    Optional("grpc", &[Always("port", PORT), Pointer("mode", &[NeedsGate(FeatureGate::GRPCContainerProbeTLS, ANY)])]),
    Optional("initialDelaySeconds", NON_NEGATIVE),
    Optional("timeoutSeconds", NON_NEGATIVE),
    Optional("periodSeconds", NON_NEGATIVE),
    Optional("successThreshold", NON_NEGATIVE),
    Optional("failureThreshold", NON_NEGATIVE),
];

const HOOK: Constraints = &[ExactlyOne(&["exec", "httpGet", "tcpSocket", "sleep"]), Include(ACTION)];

const ACTION: Constraints = &[
    Optional("exec", &[Required("command", ANY)]),
    Optional("tcpSocket", &[Always("port", PORT_OR_NAME)]),
    Optional(
        "httpGet",
        &[
            Always("port", PORT_OR_NAME),
            Pointer("protocol", &[NeedsGate(FeatureGate::H2CContainerProbe, ANY)]),
            Optional("httpHeaders", &[Each(&[Always("name", HEADER_NAME)])]),
        ],
    ),
];

const HEADER_NAME: Constraints = &[Text(Format {
    name: "an HTTP header name",
    help: "use letters, digits and `-`",
    is_valid: |text| consists_of(text, |byte| byte.is_ascii_alphanumeric() || byte == b'-'),
})];

/// Checks the containers against the pod's `restartPolicy` and `terminationGracePeriodSeconds`.
pub fn check_against_pod_spec(validator: &mut Validator, spec: Node) {
    let never_restarts = spec.find_entry("restartPolicy").and_then(Node::as_str) == Some("Never");
    for container in iter_containers(spec) {
        for hook in container.find_entry("lifecycle").map_or(&[][..], Node::all_entries) {
            if let Some(sleep) = hook.find_entry("sleep").filter(|sleep| sleep.is_map()) {
                check_sleep_duration(validator, sleep.get("seconds"), spec.get("terminationGracePeriodSeconds"));
            }
        }
        if never_restarts && validator.is_enabled(FeatureGate::InPlacePodVerticalScaling) {
            let policies = container.get("resizePolicy").items().iter().map(|policy| policy.get("restartPolicy"));
            for policy in policies.filter(|policy| policy.as_str() == Some("RestartContainer")) {
                validator.report_invalid(policy, "must be `NotRequired` when the pod's `restartPolicy` is `Never`");
            }
        }
    }
}

fn check_sleep_duration(validator: &mut Validator, seconds: Node, grace_period: Node) {
    validator.check(
        seconds,
        &[Relaxed { gate: FeatureGate::PodLifecycleSleepActionAllowZero, strict: POSITIVE, relaxed: NON_NEGATIVE }],
    );
    if let (Some(sleep), Some(grace_period)) = (seconds.as_int(), get_int_or(grace_period, 30))
        && sleep > grace_period.max(0)
    {
        validator.report_invalid(
            seconds,
            message!("must not exceed `terminationGracePeriodSeconds` ({})", user_value(grace_period)),
        );
    }
}
