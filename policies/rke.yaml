# Rancher's RKE spells its control plane's taint with no hyphen.
groups: [cattle.io]

taints:
- {key: node-role.kubernetes.io/controlplane, resembles: node-role.kubernetes.io/control-plane}
- {key: node-role.kubernetes.io/etcd}

static-pods: ["**/rancher/*/agent/pod-manifests/**"]
