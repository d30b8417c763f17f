# crossplane/crossplane fd778146f
groups: [crossplane.io]

# cluster/crds
scopes:
  apiextensions.crossplane.io:
    cluster: [CompositeResourceDefinition, Composition, CompositionRevision, EnvironmentConfig, ManagedResourceActivationPolicy,
      ManagedResourceDefinition, Usage]
  ops.crossplane.io: {cluster: [CronOperation, Operation, WatchOperation]}
  pkg.crossplane.io:
    cluster: [Configuration, ConfigurationRevision, DeploymentRuntimeConfig, Function, FunctionRevision, ImageConfig, Lock, Provider,
      ProviderRevision]
  protection.crossplane.io: {cluster: [ClusterUsage], namespaced: [Usage]}

# apis/apiextensions/{v1,v2}/{composition,xrd}_types.go
frozen:
- apiGroup: apiextensions.crossplane.io
  kind: Composition
  fields: [spec.compositeTypeRef]
  reason: a Composition stays with its composite type
  uncertain: true
- apiGroup: apiextensions.crossplane.io
  kind: CompositeResourceDefinition
  fields: [spec.group, spec.names.kind, spec.names.plural]
  reason: it identifies the generated CRD
- apiGroup: apiextensions.crossplane.io
  kind: CompositeResourceDefinition
  fields: [spec.scope, spec.claimNames.kind, spec.claimNames.plural, spec.enforcedCompositionRef.name]
  allow: [add, remove]
  reason: existing composite resources depend on it

# crossplane/crossplane-runtime 39bf329f1, pkg/xcrd/{crd,schemas}.go
crd-generators:
- apiGroup: apiextensions.crossplane.io
  kind: CompositeResourceDefinition
  defaultScopes: {v1: LegacyCluster, v2: Namespaced}
  storageFlag: referenceable
  rootKeywords: [x-kubernetes-validations]
  keywords:
    spec: [required, oneOf, x-kubernetes-validations, x-kubernetes-preserve-unknown-fields]
    status: [required, oneOf, x-kubernetes-validations]
  crds:
  - {ifScope: Namespaced, names: names, scope: Namespaced, addedFields: &modern {spec: [crossplane], status: [conditions, crossplane]}}
  - {ifScope: Cluster, names: names, scope: Cluster, addedFields: *modern}
  # The lists include the fields that only Crossplane 1 adds.
  - ifScope: LegacyCluster
    names: names
    scope: Cluster
    addedFields:
      spec: [claimRef, compositionRef, compositionRevisionRef, compositionRevisionSelector, compositionSelector,
        compositionUpdatePolicy, environmentConfigRefs, publishConnectionDetailsTo, resourceRefs, writeConnectionSecretToRef]
      status: &legacy-status [claimConditionTypes, conditions, connectionDetails, pendingResources]
  - ifScope: LegacyCluster
    names: claimNames
    scope: Namespaced
    addedFields:
      spec: [compositeDeletePolicy, compositionRef, compositionRevisionRef, compositionRevisionSelector, compositionSelector,
        compositionUpdatePolicy, publishConnectionDetailsTo, resourceRef, writeConnectionSecretToRef]
      status: *legacy-status
