# The taints that Kubernetes and its usual add-ons set. The scopes of built-in kinds come with their schemas.
always: true

taints:
- {key: node-role.kubernetes.io/control-plane, control-plane: true}
- {key: node-role.kubernetes.io/master, control-plane: true}
- {key: node.kubernetes.io/not-ready, effects: [NoSchedule, NoExecute]}
- {key: node.kubernetes.io/unreachable, effects: [NoSchedule, NoExecute]}
- {key: node.kubernetes.io/memory-pressure, effects: [NoSchedule]}
- {key: node.kubernetes.io/disk-pressure, effects: [NoSchedule]}
- {key: node.kubernetes.io/pid-pressure, effects: [NoSchedule]}
- {key: node.kubernetes.io/network-unavailable, effects: [NoSchedule]}
- {key: node.kubernetes.io/unschedulable, effects: [NoSchedule]}
- {key: node.kubernetes.io/out-of-service}
- {key: node.cloudprovider.kubernetes.io/uninitialized, effects: [NoSchedule]}
- {key: node.cloudprovider.kubernetes.io/shutdown, effects: [NoSchedule]}
- {key: CriticalAddonsOnly}

node-kinds:
- {apiGroup: "", kind: Node, labels: metadata.labels, taints: spec.taints}

static-pods: ["**/etc/kubernetes/manifests/**", "**/etc/kubelet.d/**"]

# Command-line tools read files with these groups. No API server serves them.
tool-groups: [audit.k8s.io, backstage.io, chainsaw.kyverno.io, cli.kyverno.io, ctlptl.dev, eksctl.io, imgpkg.carvel.dev,
  k0sctl.k0sproject.io, k3d.io, kapp.k14s.io, kbld.k14s.io, kind.x-k8s.io, kots.io, kpt.dev, kubeadm.k8s.io, kubeone.k8c.io,
  kuttl.dev, score.dev, scorecard.operatorframework.io, tanka.dev, vendir.k14s.io]
