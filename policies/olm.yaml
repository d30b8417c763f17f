# The Operator Lifecycle Manager: operator-framework/api 3048ccdc5, crds
groups: [operators.coreos.com]

scopes:
  operators.coreos.com:
    cluster: [OLMConfig, Operator]
    namespaced: [CatalogSource, ClusterServiceVersion, InstallPlan, OperatorCondition, OperatorGroup, Subscription]

# operator-framework/api 3048ccd, crds
outlines:
- source: OLM's API 0.45
  apiVersions: [operators.coreos.com/v1alpha1]
  kinds:
    Subscription:
      spec!:
        name!: string
        source!: string
        sourceNamespace!: string
        channel: string
        startingCSV: string
        installPlanApproval: string
        config:
          <<: &placement {nodeSelector: {"*": string}, affinity: core.v1.Affinity, tolerations: [core.v1.Toleration]}
          selector: meta.v1.LabelSelector
          annotations: {"*": string}
          env: [core.v1.EnvVar]
          envFrom: [core.v1.EnvFromSource]
          resources: core.v1.ResourceRequirements
          volumes: [core.v1.Volume]
          volumeMounts: [core.v1.VolumeMount]
    CatalogSource:
      spec!:
        sourceType!: string
        image: string
        address: string
        configMap: string
        secrets: [string]
        priority: integer
        updateStrategy: {registryPoll: {interval: string}}
        displayName: string
        description: string
        publisher: string
        icon: {base64data!: string, mediatype!: string}
        grpcPodConfig:
          <<: *placement
          priorityClassName: string
          securityContextConfig: legacy | restricted
          memoryTarget: quantity
          extractContent: {catalogDir!: string, cacheDir: string}
- source: OLM's API 0.45
  apiVersions: [operators.coreos.com/v1]
  kinds:
    OperatorGroup:
      spec:
        targetNamespaces: [string, distinct]
        selector: meta.v1.LabelSelector
        serviceAccountName: string
        staticProvidedAPIs: boolean
        upgradeStrategy: Default | TechPreviewUnsafeFailForward
