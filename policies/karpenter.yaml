# kubernetes-sigs/karpenter 226646810
groups: [karpenter.sh]

# pkg/apis/crds
scopes:
  karpenter.sh: {cluster: [NodeClaim, NodeOverlay, NodePool]}

# pkg/apis/v1/taints.go
taints:
- {key: karpenter.sh/disrupted, effects: [NoSchedule]}
- {key: karpenter.sh/unregistered, effects: [NoExecute]}

node-kinds:
- apiGroup: karpenter.sh
  kind: NodePool
  labels: spec.template.metadata.labels
  taints: spec.template.spec.taints
  startupTaints: spec.template.spec.startupTaints
