# kubernetes-sigs/cluster-api ae7ff047d
groups: [cluster.x-k8s.io]

# */config/crd/bases
scopes:
  addons.cluster.x-k8s.io: {namespaced: [ClusterResourceSet, ClusterResourceSetBinding]}
  bootstrap.cluster.x-k8s.io: {namespaced: [KubeadmConfig, KubeadmConfigTemplate]}
  cluster.x-k8s.io:
    namespaced: [Cluster, ClusterClass, Machine, MachineDeployment, MachineDrainRule, MachineHealthCheck, MachinePool, MachineSet]
  controlplane.cluster.x-k8s.io: {namespaced: [KubeadmControlPlane, KubeadmControlPlaneTemplate]}
  ipam.cluster.x-k8s.io: {namespaced: [IPAddress, IPAddressClaim]}
  runtime.cluster.x-k8s.io: {cluster: [ExtensionConfig]}

# api/core/v1beta2
taints:
- {key: node.cluster.x-k8s.io/outdated-revision, effects: [PreferNoSchedule]}
- {key: node.cluster.x-k8s.io/uninitialized, effects: [NoSchedule]}

# core/webhooks/admission/{machine,machinedeployment,machineset}.go
frozen:
- {apiGroup: cluster.x-k8s.io, kind: Machine, fields: [spec.clusterName], reason: machines stay in their cluster}
- {apiGroup: cluster.x-k8s.io, kind: MachineDeployment, fields: [spec.clusterName], reason: machines stay in their cluster}
- {apiGroup: cluster.x-k8s.io, kind: MachineSet, fields: [spec.clusterName], reason: machines stay in their cluster}
# core/webhooks/admission/{machinehealthcheck,machinepool,clusterresourceset}.go
- {apiGroup: cluster.x-k8s.io, kind: MachineHealthCheck, fields: [spec.clusterName], reason: machines stay in their cluster}
- {apiGroup: cluster.x-k8s.io, kind: MachinePool, fields: [spec.clusterName], reason: machines stay in their cluster}
- apiGroup: addons.cluster.x-k8s.io
  kind: ClusterResourceSet
  fields: [spec.strategy]
  default: ApplyOnce
  reason: create a set with another name instead
- {apiGroup: addons.cluster.x-k8s.io, kind: ClusterResourceSet, fields: [spec.clusterSelector], reason: create a set with another name instead}
# controlplane/kubeadm/webhooks/admission/kubeadmcontrolplanetemplate.go, which ignores fields that have their old defaults
- &template
  apiGroup: controlplane.cluster.x-k8s.io
  kind: KubeadmControlPlaneTemplate
  fields: [spec.template.spec]
  reason: create a template with another name, and reference that
  uncertain: true
# test/infrastructure/docker/webhooks/admission/dev{cluster,machine}template.go. The machine template webhooks of the AWS, Azure,
# Hetzner, OpenStack, Scaleway, Tinkerbell and vSphere providers have the same check; another provider may lack it.
- {<<: *template, apiGroup: infrastructure.cluster.x-k8s.io, kind: "*MachineTemplate"}
- {<<: *template, apiGroup: infrastructure.cluster.x-k8s.io, kind: "*ClusterTemplate"}
