groups: [openshift.io]

# The code generator of openshift/api merges these into the CRDs that are installed.
generator-inputs: [zz_generated.featuregated-crd-manifests, manual-override-crd-manifests]

# OpenShift 4.9 is Kubernetes 1.22.
version-fields:
- {apiGroup: config.openshift.io, kind: ClusterVersion, field: spec.desiredUpdate.version, minorOffset: 13}

# openshift/api 2a3d73913, and openshift/cloud-credential-operator b187feee6
scopes:
  apps.openshift.io: {namespaced: [DeploymentConfig]}
  authorization.openshift.io:
    cluster: [ClusterRole, ClusterRoleBinding]
    namespaced: [Role, RoleBinding, RoleBindingRestriction]
  build.openshift.io: {namespaced: [Build, BuildConfig]}
  cloud.network.openshift.io: {cluster: [CloudPrivateIPConfig]}
  cloudcredential.openshift.io: {namespaced: [CredentialsRequest]}
  config.openshift.io:
    cluster: [APIServer, Authentication, Build, ClusterImagePolicy, ClusterOperator, ClusterVersion, Console, DNS,
      FeatureGate, Image, ImageContentPolicy, ImageDigestMirrorSet, ImageTagMirrorSet, Infrastructure, Ingress, Network,
      Node, OAuth, OperatorHub, Project, Proxy, Scheduler]
    namespaced: [ImagePolicy]
  console.openshift.io:
    cluster: [ConsoleCLIDownload, ConsoleExternalLogLink, ConsoleLink, ConsoleNotification, ConsolePlugin,
      ConsoleQuickStart, ConsoleSample, ConsoleYAMLSample]
  controlplane.operator.openshift.io: {namespaced: [PodNetworkConnectivityCheck]}
  helm.openshift.io: {cluster: [HelmChartRepository], namespaced: [ProjectHelmChartRepository]}
  image.openshift.io: {cluster: [Image], namespaced: [ImageStream, ImageStreamTag]}
  imageregistry.operator.openshift.io: {cluster: [Config, ImagePruner]}
  ingress.operator.openshift.io: {namespaced: [DNSRecord]}
  machine.openshift.io: {namespaced: [ControlPlaneMachineSet, Machine, MachineHealthCheck, MachineSet]}
  machineconfiguration.openshift.io:
    cluster: [ContainerRuntimeConfig, ControllerConfig, KubeletConfig, MachineConfig, MachineConfigNode,
      MachineConfigPool, MachineOSBuild, MachineOSConfig, PinnedImageSet]
  monitoring.openshift.io: {namespaced: [AlertRelabelConfig, AlertingRule]}
  network.openshift.io:
    cluster: [ClusterNetwork, HostSubnet, NetNamespace]
    namespaced: [DNSNameResolver, EgressNetworkPolicy]
  network.operator.openshift.io: {namespaced: [EgressRouter]}
  oauth.openshift.io: {cluster: [OAuthClient]}
  operator.openshift.io:
    cluster: [Authentication, CSISnapshotController, CloudCredential, ClusterCSIDriver, Config, Console, DNS, Etcd,
      ImageContentSourcePolicy, InsightsOperator, KubeAPIServer, KubeControllerManager, KubeScheduler,
      KubeStorageVersionMigrator, MachineConfiguration, Network, OLM, OpenShiftAPIServer, OpenShiftControllerManager,
      ServiceCA, Storage]
    namespaced: [IngressController, KubeDescheduler]
  project.openshift.io: {cluster: [Project, ProjectRequest]}
  quota.openshift.io: {cluster: [ClusterResourceQuota]}
  route.openshift.io: {namespaced: [Route]}
  samples.operator.openshift.io: {cluster: [Config]}
  security.openshift.io: {cluster: [RangeAllocation, SecurityContextConstraints]}
  sharedresource.openshift.io: {cluster: [SharedConfigMap, SharedSecret]}
  template.openshift.io: {namespaced: [Template, TemplateInstance]}
  user.openshift.io: {cluster: [Group, Identity, User]}

legacy-kinds:
  BuildConfig: build.openshift.io
  DeploymentConfig: apps.openshift.io
  ImageStream: image.openshift.io
  Project: project.openshift.io
  Route: route.openshift.io
  SecurityContextConstraints: security.openshift.io
  Template: template.openshift.io

taints:
# OpenShift still taints its control plane with the older key.
- {key: node-role.kubernetes.io/master}
- {key: node-role.kubernetes.io/infra}
- {key: hypershift.openshift.io/control-plane}
- {key: hypershift.openshift.io/cluster}

node-kinds:
- {apiGroup: machine.openshift.io, kind: MachineSet, labels: spec.template.spec.metadata.labels, taints: spec.template.spec.taints}

# The cluster version operator reads these from a release's manifests.
deletion-annotations: [release.openshift.io/delete]
audience-annotations: [include.release.openshift.io/, release.openshift.io/feature-]

static-pods:
- "**/bootkube/bootstrap-manifests/**"
- "**/bindata/**/etcd/pod.yaml"
- "**/bindata/**/kube-apiserver/pod.yaml"
- "**/bindata/**/kube-controller-manager/pod.yaml"
- "**/bindata/**/kube-scheduler/pod.yaml"

# openshift/cluster-network-operator 2a6a57fef: IsChangeSafe in pkg/network/render.go and what it calls in
# ovn_kubernetes.go. MergeClusterConfig in cluster_config.go copies the cluster's Network into the operator's.
frozen:
- {apiGroup: config.openshift.io, kind: Network, fields: [spec.networkType], allow: [add, remove],
  reason: the network plugin is chosen at installation}
- {apiGroup: config.openshift.io, kind: Network, fields: &ranges ["spec.serviceNetwork[0]", "spec.serviceNetwork[*]",
  "spec.clusterNetwork[*].hostPrefix"], allow: [add, remove], reason: &dual only a second IP family may come or go}
- {apiGroup: config.openshift.io, kind: Network, fields: ["spec.clusterNetwork[*].cidr"], upTo: /, allow: [add, remove],
  reason: &widen a pod range may be widened but not moved}
- {apiGroup: operator.openshift.io, kind: Network, fields: [spec.defaultNetwork.type], allow: [add, remove],
  reason: the network plugin is chosen at installation}
- {apiGroup: operator.openshift.io, kind: Network, fields: *ranges, allow: [add, remove], unless: spec.migration,
  reason: *dual}
- {apiGroup: operator.openshift.io, kind: Network, fields: ["spec.clusterNetwork[*].cidr"], upTo: /, allow: [add, remove],
  unless: spec.migration, reason: *widen}
- {apiGroup: operator.openshift.io, kind: Network, fields: [spec.disableMultiNetwork], default: false,
  reason: Multus is chosen at installation}
- {apiGroup: operator.openshift.io, kind: Network, fields: [spec.defaultNetwork.ovnKubernetesConfig.mtu],
  allow: [add, remove], unless: spec.migration.mtu, reason: the MTU changes only through `spec.migration.mtu`}
- {apiGroup: operator.openshift.io, kind: Network, fields: [spec.defaultNetwork.ovnKubernetesConfig.genevePort],
  default: 6081, reason: the nodes' tunnels keep their port}
- {apiGroup: operator.openshift.io, kind: Network, fields: [spec.defaultNetwork.ovnKubernetesConfig.hybridOverlayConfig],
  allow: [add, remove], reason: a running hybrid overlay cannot be edited}

# The same two sources as the scopes.
outlines:
- source: &source OpenShift of August 2026
  apiVersions: [cloudcredential.openshift.io/v1]
  kinds:
    CredentialsRequest:
      spec!:
        secretRef!: core.v1.ObjectReference
        providerSpec: {"*": any}
        serviceAccountNames: [string]
        cloudTokenPath: string
- source: *source
  apiVersions: [config.openshift.io/v1]
  kinds:
    # The cluster version operator reads this manifest, and makes the object itself.
    ClusterOperator: {spec: {}}
- source: *source
  apiVersions: [machineconfiguration.openshift.io/v1]
  kinds:
    MachineConfig:
      spec:
        config: {"*": any}
        kernelType: string
        kernelArguments: [string]
        extensions: [string]
        fips: boolean
        osImageURL: string
        baseOSExtensionsContainerImage: string
- source: *source
  apiVersions: [security.openshift.io/v1]
  # OpenShift takes these without the fields that their CRD requires: spiffe/helm-charts-hardened#432, rook/rook#5435.
  completed: true
  kinds:
    SecurityContextConstraints:
      priority: integer
      users: [string]
      groups: [string]
      allowPrivilegedContainer: boolean
      allowPrivilegeEscalation: boolean
      defaultAllowPrivilegeEscalation: boolean
      allowHostDirVolumePlugin: boolean
      allowHostIPC: boolean
      allowHostNetwork: boolean
      allowHostPID: boolean
      allowHostPorts: boolean
      readOnlyRootFilesystem: boolean
      userNamespaceLevel: AllowHostLevel | RequirePodLevel
      allowedCapabilities: [string]
      defaultAddCapabilities: [string]
      requiredDropCapabilities: [string]
      allowedUnsafeSysctls: [string]
      forbiddenSysctls: [string]
      seccompProfiles: [string]
      volumes: [string]
      allowedFlexVolumes: [{driver!: string}]
      runAsUser: {type: string, uid: integer, uidRangeMin: integer, uidRangeMax: integer}
      seLinuxContext: {type: string, seLinuxOptions: core.v1.SELinuxOptions}
      fsGroup: &ids {type: string, ranges: [{min: integer, max: integer}]}
      supplementalGroups: *ids
- source: *source
  apiVersions: [route.openshift.io/v1]
  kinds:
    # OpenShift's own server gives `termination` a default and normalizes its case, which the published CRD does not.
    Route:
      spec!:
        to!: &backend {name!: nonempty, kind: string, weight: 0..256}
        alternateBackends: [*backend]
        host: string
        subdomain: string
        wildcardPolicy: None | Subdomain |
        path: /^(/|$)/
        port: {targetPort!: int-or-string}
        tls:
          termination: edge | passthrough | reencrypt | Edge | Passthrough | Reencrypt |
          insecureEdgeTerminationPolicy: None | Allow | Redirect |
          certificate: string
          key: string
          caCertificate: string
          destinationCACertificate: string
          externalCertificate: {name: string}
        httpHeaders:
          actions:
            request: &headers [{name!: nonempty, action!: {type!: Set | Delete, set: {value!: nonempty}}}, distinct name]
            response: *headers
- source: *source
  apiVersions: [console.openshift.io/v1]
  kinds:
    ConsolePlugin:
      spec!:
        displayName!: nonempty
        backend!:
          type!: /^Service$/
          service: {<<: &service {name!: nonempty, namespace!: nonempty, port!: 1..65535}, basePath: nonempty}
        proxy:
        - {alias!: '/^[\w-]+$/', authorization: UserToken | None, caCertificate: string,
          endpoint!: {type!: /^Service$/, service: *service}}
        i18n: {loadType!: Preload | Lazy |}
        contentSecurityPolicy:
        - {directive!: DefaultSrc | ScriptSrc | StyleSrc | ImgSrc | FontSrc | ConnectSrc, values!: [nonempty, distinct]}
        - distinct directive
