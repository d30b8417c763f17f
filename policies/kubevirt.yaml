groups: [kubevirt.io]

# kubevirt/kubevirt d923fdb81, pkg/virt-operator/resource/generate/components/crds.go
# kubevirt/hyperconverged-cluster-operator 03da3cff7, deploy/crds
# kubevirt/containerized-data-importer c07cdb6fb, the types of core/v1beta1
scopes:
  aaq.kubevirt.io: {cluster: [AAQ]}
  backup.kubevirt.io: {namespaced: [VirtualMachineBackup, VirtualMachineBackupTracker]}
  cdi.kubevirt.io:
    cluster: [CDI, CDIConfig, ObjectTransfer, StorageProfile]
    namespaced: [DataImportCron, DataSource, DataVolume]
  clone.kubevirt.io: {namespaced: [VirtualMachineClone]}
  export.kubevirt.io: {namespaced: [VirtualMachineExport]}
  hco.kubevirt.io: {namespaced: [HyperConverged]}
  hostpathprovisioner.kubevirt.io: {cluster: [HostPathProvisioner]}
  instancetype.kubevirt.io:
    cluster: [VirtualMachineClusterInstancetype, VirtualMachineClusterPreference]
    namespaced: [VirtualMachineInstancetype, VirtualMachinePreference]
  kubevirt.io:
    namespaced: [KubeVirt, VirtualMachine, VirtualMachineInstance, VirtualMachineInstanceMigration,
      VirtualMachineInstancePreset, VirtualMachineInstanceReplicaSet]
  migrations.kubevirt.io: {cluster: [MigrationPolicy], namespaced: [MigController]}
  networkaddonsoperator.network.kubevirt.io: {cluster: [NetworkAddonsConfig]}
  pool.kubevirt.io: {namespaced: [VirtualMachinePool]}
  snapshot.kubevirt.io: {namespaced: [VirtualMachineRestore, VirtualMachineSnapshot, VirtualMachineSnapshotContent]}
  ssp.kubevirt.io: {namespaced: [SSP]}

taints:
- {key: kubevirt.io/drain}

frozen:
# kubevirt/cluster-network-addons-operator 28ecce36f, pkg/network/image-pull-policy.go
- apiGroup: networkaddonsoperator.network.kubevirt.io
  kind: NetworkAddonsConfig
  fields: [spec.imagePullPolicy]
  default: IfNotPresent
  allow: [remove]
  reason: the pull policy is fixed once the components are deployed
# The same at fadd340f7, pkg/network/kubemacpool.go. The next commit, 2af06c436, drops the check.
- apiGroup: networkaddonsoperator.network.kubevirt.io
  kind: NetworkAddonsConfig
  fields: [spec.kubeMacPool.rangeStart, spec.kubeMacPool.rangeEnd]
  allow: [add, remove]
  uncertain: true
  reason: before v0.101.0, the KubeMacPool range is fixed once it is deployed
# kubevirt/hyperconverged-cluster-operator 03da3cff7, api/v1beta1/hyperconverged_types.go. The API states this limit,
# but the webhook leaves it to KubeVirt's, which has not enforced it since a42b0f0d6 (v0.40.0).
- apiGroup: hco.kubevirt.io
  kind: HyperConverged
  fields: [spec.workloads.nodePlacement]
  allow: [add, remove]
  uncertain: true
  reason: its API supports moving the workloads only while there are none
# kubevirt/containerized-data-importer c07cdb6fb, pkg/apiserver/webhooks/datavolume-validate.go
- apiGroup: cdi.kubevirt.io
  kind: DataVolume
  fields: [spec.source, spec.sourceRef, spec.pvc, spec.storage]
  reason: a DataVolume is imported once
