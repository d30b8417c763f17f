//! Validation of security contexts, host namespaces and OS-specific fields.

use super::iter_containers;
use crate::api::validation::create::constraint::*;
use crate::api::validation::create::text::*;
use crate::diagnostics::{code, message};
use crate::yaml::Node;

const USER_OR_GROUP_ID: Constraints = &[Between(0, i32::MAX as i64)];

pub const SPEC: Constraints = &[
    Optional("securityContext", &[Include(COMMON_SECURITY_CONTEXT), Include(POD_SECURITY_CONTEXT)]),
    With("hostPID", &[Optional("shareProcessNamespace", INVALID_IF_SET)]),
    When(
        "hostUsers",
        &["false"],
        &[
            Always("hostUsers", &[NeedsGate(FeatureGate::UserNamespacesSupport, ANY)]),
            IfEnabled(FeatureGate::UserNamespacesSupport, USER_NAMESPACE_SPEC),
        ],
    ),
    Optional("os", &[Required("name", &[OneOf(&["linux", "windows"])])]),
    With("os", &[Custom(check_os_fields)]),
    Custom(check_sysctl_namespaces),
    Custom(check_host_settings),
];

pub const CONTAINER_SECURITY_CONTEXT: Constraints = &[
    Include(COMMON_SECURITY_CONTEXT),
    Unless(
        "procMount",
        &["Default"],
        &[Pointer("procMount", &[NeedsGate(FeatureGate::ProcMountType, NON_EMPTY_ENUM)])],
    ),
    When(
        "allowPrivilegeEscalation",
        &["false"],
        &[
            Optional("privileged", INVALID_IF_SET),
            Optional("capabilities", &[Optional("add", &[Each(NON_ESCALATING_CAPABILITY)])]),
        ],
    ),
];

const NON_ESCALATING_CAPABILITY: Constraints = &[Text(Format {
    name: "a capability that is compatible with `allowPrivilegeEscalation: false`",
    help: "remove the capability or `allowPrivilegeEscalation`",
    is_valid: |capability| capability != "CAP_SYS_ADMIN",
})];

const POD_SECURITY_CONTEXT: Constraints = &[
    Optional("fsGroup", USER_OR_GROUP_ID),
    Optional("supplementalGroups", &[Each(USER_OR_GROUP_ID)]),
    Pointer("fsGroupChangePolicy", NON_EMPTY_ENUM),
    Optional("sysctls", &[Each(&[Required("name", SYSCTL)]), Unique("name")]),
    Pointer("supplementalGroupsPolicy", &[NeedsGate(FeatureGate::SupplementalGroupsPolicy, NON_EMPTY_ENUM)]),
    Pointer("seLinuxChangePolicy", &[NeedsGate(FeatureGate::SELinuxChangePolicy, SELINUX_CHANGE_POLICY)]),
];

const SELINUX_CHANGE_POLICY: Constraints =
    &[OneOf(&["Recursive", "MountOption"]), GatedValues(FeatureGate::SELinuxMount, &["MountOption"])];

const COMMON_SECURITY_CONTEXT: Constraints = &[
    Optional("runAsUser", USER_OR_GROUP_ID),
    Optional("runAsGroup", USER_OR_GROUP_ID),
    Optional(
        "seccompProfile",
        &[
            Include(PROFILE),
            When("type", &["Localhost"], &[Always("localhostProfile", &[NotNull, Include(RELATIVE_PATH)])]),
        ],
    ),
    Optional(
        "appArmorProfile",
        &[
            Include(PROFILE),
            When("type", &["Localhost"], &[Required("localhostProfile", &[Include(TRIMMED), Size(1, 4095)])]),
        ],
    ),
    Optional(
        "windowsOptions",
        &[
            Pointer("gmsaCredentialSpecName", SUBDOMAIN),
            Pointer("gmsaCredentialSpec", &[ReportAs(Invalid, &[Size(1, 64 << 10)])]),
            Pointer("runAsUserName", WINDOWS_USER),
        ],
    ),
];

const PROFILE: Constraints = &[
    Required("type", ANY),
    When("type", &["RuntimeDefault", "Unconfined"], &[Pointer("localhostProfile", INVALID_IF_SET)]),
];

const USER_NAMESPACE_SPEC: Constraints = &[
    IfDisabled(FeatureGate::UserNamespacesHostNetworkSupport, &[Optional("hostNetwork", FORBIDDEN)]),
    Optional("hostPID", FORBIDDEN),
    Optional("hostIPC", FORBIDDEN),
    Since(34, &[Optional("containers", NO_DEVICES), Optional("initContainers", NO_DEVICES)]),
];

const NO_DEVICES: Constraints = &[Each(&[Optional("volumeDevices", FORBIDDEN)])];

const SYSCTL: Constraints = &[Text(Format {
    name: "a sysctl name",
    help: "write it like `net.ipv4.ip_forward`",
    is_valid: |name| {
        name.len() <= 253
            && name.split(['.', '/']).all(|segment| is_token(segment, is_lower_or_digit, |byte| b"-_".contains(&byte)))
    },
})];

const WINDOWS_USER: Constraints = &[Text(Format {
    name: "a Windows user name",
    help: r"write `User` or `Domain\User`, without punctuation such as `/`, `:` or `@`",
    is_valid: |text| {
        let (domain, user) = text.split_once('\\').map_or((None, text), |(domain, user)| (Some(domain), user));
        let is_net_bios = |name: &str| {
            (1..=15).contains(&name.chars().count())
                && !name.starts_with('.')
                && !name.contains(['/', ':', '*', '?', '"', '<', '>', '|'])
        };
        domain.is_none_or(|domain| is_net_bios(domain) || is_subdomain_ignore_case(domain))
            && user.len() <= 104
            && !text.contains(|character: char| character.is_ascii_control())
            && !user.trim_matches(['.', ' ']).is_empty()
            && !user.contains(|character| r#""/\:;|=,+*?<>@[]"#.contains(character))
    },
})];

fn check_os_fields(validator: &mut Validator, spec: Node) {
    const LINUX_SPEC_FIELDS: [&str; 5] = ["hostUsers", "hostPID", "hostIPC", "resources", "shareProcessNamespace"];
    const LINUX_CONTEXT_FIELDS: [&str; 16] = [
        "allowPrivilegeEscalation",
        "appArmorProfile",
        "capabilities",
        "fsGroup",
        "fsGroupChangePolicy",
        "privileged",
        "procMount",
        "readOnlyRootFilesystem",
        "runAsGroup",
        "runAsUser",
        "seLinuxChangePolicy",
        "seLinuxOptions",
        "seccompProfile",
        "supplementalGroups",
        "supplementalGroupsPolicy",
        "sysctls",
    ];
    let Some(os_name) = spec.get_path("os.name").as_str() else { return };
    let (forbidden_spec_fields, forbidden_context_fields): (&[&str], &[&str]) = match os_name {
        "linux" => (&[], &["windowsOptions"]),
        "windows" => (&LINUX_SPEC_FIELDS, &LINUX_CONTEXT_FIELDS),
        _ => return,
    };
    let contexts = iter_containers(spec).chain([&spec]).flat_map(|parent| parent.get("securityContext").entries());
    let spec_entries = spec.entries().filter(|entry| forbidden_spec_fields.contains(&entry.key));
    for setting in spec_entries.chain(contexts.filter(|entry| forbidden_context_fields.contains(&entry.key))) {
        let is_kept = |gate| setting.is_set() && validator.is_enabled(gate);
        let is_set = match setting.key {
            "hostPID" | "hostIPC" | "sysctls" => is_non_zero(setting),
            "hostUsers" => is_kept(FeatureGate::UserNamespacesSupport),
            "procMount" => is_kept(FeatureGate::ProcMountType),
            "resources" => is_kept(FeatureGate::PodLevelResources),
            "seLinuxChangePolicy" => is_kept(FeatureGate::SELinuxChangePolicy),
            "supplementalGroupsPolicy" => is_kept(FeatureGate::SupplementalGroupsPolicy),
            _ => setting.is_set(),
        };
        if is_set {
            validator.report_forbidden(*setting, message!("must not be set when `os.name` is {}", code(os_name)));
        }
    }
}

fn check_sysctl_namespaces(validator: &mut Validator, spec: Node) {
    const IPC_SYSCTLS: [&str; 9] =
        ["sem", "shm", "shmall", "shmmax", "shmmni", "shm_rmid_forced", "msgmax", "msgmnb", "msgmni"];
    let Some(sysctls) = spec.find_entry("securityContext").and_then(|context| context.find_entry("sysctls")) else {
        return;
    };
    for (name, node) in key_by_field(sysctls.items(), "name") {
        let host_namespace_field = match name.split_once(['.', '/']) {
            Some(("net", _)) => "hostNetwork",
            Some(("kernel", setting)) if IPC_SYSCTLS.contains(&setting) || setting == "msg" => "hostIPC",
            Some(("fs", setting)) if setting.split(['.', '/']).next() == Some("mqueue") => "hostIPC",
            _ => continue,
        };
        if spec.get(host_namespace_field).as_bool() == Some(true) {
            validator
                .report_invalid(node, message!("must not be set when {} is true", code(host_namespace_field)))
                .help("set the sysctl on the node");
        }
    }
}

fn check_host_settings(validator: &mut Validator, spec: Node) {
    let get_host_process = |parent: &Node<'_>| {
        parent.find_entry("securityContext")?.find_entry("windowsOptions")?.find_entry("hostProcess")?.as_bool()
    };
    let pod_value = get_host_process(&spec);
    let has_host_process =
        iter_containers(spec).any(|container| get_host_process(container).or(pod_value) == Some(true));
    for container in iter_containers(spec) {
        if let Some(mount) = container.find_entry("securityContext").and_then(|context| context.find_entry("procMount"))
            && mount.as_str() == Some("Unmasked")
            && validator.is_enabled(FeatureGate::ProcMountType)
            && (spec.get("hostUsers").is_null() || spec.get("hostUsers").as_bool() == Some(true))
        {
            validator.report_invalid(*mount, "requires `hostUsers: false` on the pod");
        }
        let container_value = get_host_process(container);
        let is_inconsistent =
            container_value.zip(pod_value).is_some_and(|(container_value, pod_value)| container_value != pod_value)
                || (has_host_process && container_value.or(pod_value) != Some(true) && !spec.has_placeholders());
        if is_inconsistent {
            validator
                .report_invalid(*container, "`hostProcess` must be the same for the pod and all its containers")
                .help("set `hostProcess` only in the security context of the pod");
        }
    }
    if has_host_process && is_zero(&spec.get("hostNetwork")) {
        validator.report_invalid(spec.get("hostNetwork"), "must be true when a container sets `hostProcess`");
    }
}
