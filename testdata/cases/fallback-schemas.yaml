# Well-known custom kinds in a repository that has no CRD for them.

- id: fallback-schema-misspelled-field
  verdict: reject
  at_least: warning
  at_most: warning
  rule: schema
  line: 8
  label: model-labelled
  head:
    bindata/monitor.yaml: |
      apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata: {name: web, namespace: {{ .Namespace }}}
      spec:
        selector: {matchLabels: {app: web}}
        endpoints:
        - port: metrics
          intervall: 30s

- id: fallback-schema-of-a-fork
  why: A duration needs its unit.
  verdict: reject
  at_least: warning
  at_most: warning
  rule: invalid-value
  line: 6
  label: model-labelled
  head:
    monitor.yaml: |
      apiVersion: monitoring.rhobs/v1
      kind: PodMonitor
      metadata: {name: web}
      spec:
        selector: {}
        podMetricsEndpoints: [{port: metrics, interval: "30"}]

- id: fallback-schema-number-as-a-label
  verdict: reject
  at_least: warning
  at_most: warning
  rule: schema
  line: 10
  label: model-labelled
  head:
    alerts.yaml: |
      apiVersion: monitoring.coreos.com/v1
      kind: PrometheusRule
      metadata: {name: web}
      spec:
        groups:
        - name: web
          rules:
          - alert: Down
            expr: up == 0
            labels: {priority: 1}

- id: fallback-schema-repeated-group
  verdict: reject
  at_least: warning
  at_most: warning
  rule: invalid-value
  line: 7
  label: model-labelled
  head:
    alerts.yaml: |
      apiVersion: monitoring.coreos.com/v1
      kind: PrometheusRule
      metadata: {name: web}
      spec:
        groups:
        - {name: web, rules: []}
        - {name: web, rules: []}

- id: fallback-schema-missing-field
  verdict: reject
  at_least: warning
  at_most: warning
  rule: schema
  line: 4
  label: model-labelled
  head:
    certificate.yaml: &no-issuer |
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: {name: web}
      spec:
        secretName: web-tls

- id: fallback-schema-overridden-by-crd
  verdict: accept
  label: model-labelled
  head:
    certificate.yaml: *no-issuer
    vendor/example.com/certs/crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: certificates.cert-manager.io}
      spec:
        group: cert-manager.io
        scope: Namespaced
        names: {kind: Certificate, plural: certificates}
        versions:
        - name: v1
          served: true
          storage: true
          schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}

- id: fallback-schema-of-a-patch
  verdict: accept
  label: model-labelled
  head:
    certificate.yaml: *no-issuer
    kustomization.yaml: |
      resources: [https://example.com/base]
      patches: [{path: certificate.yaml}]

- id: fallback-schema-and-a-newer-field
  why: It resembles no known field, and a later operator may have it.
  verdict: accept
  label: model-labelled
  head:
    monitor.yaml: |
      apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata: {name: web}
      spec:
        selector: {}
        endpoints: [{port: metrics, compressionAlgorithm: zstd, interval: null}]
      status: {bindings: []}

- id: fallback-schema-with-a-built-in-part
  verdict: reject
  at_least: warning
  at_most: warning
  rule: schema
  line: 9
  label: model-labelled
  head:
    subscription.yaml: |
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata: {name: ledger}
      spec:
        name: ledger
        source: catalog
        sourceNamespace: olm
        config:
          env: [{name: WORKERS, value: 4}]

- id: constraints-that-openshift-completes
  why: OpenShift takes the object without the `priority` that its CRD requires.
  verdict: accept
  label: model-labelled
  head:
    scc.yaml: |
      apiVersion: security.openshift.io/v1
      kind: SecurityContextConstraints
      metadata: {name: agent}
      allowHostPID: true
    crd.yaml: &constraints |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: securitycontextconstraints.security.openshift.io}
      spec:
        group: security.openshift.io
        scope: Cluster
        names: {kind: SecurityContextConstraints, plural: securitycontextconstraints}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              required: [priority]
              properties: {priority: {type: integer, nullable: true}, allowHostPID: {type: boolean}}

- id: constraints-with-a-misspelled-field
  verdict: reject
  rule: schema
  line: 4
  label: model-labelled
  head:
    scc.yaml: |
      apiVersion: security.openshift.io/v1
      kind: SecurityContextConstraints
      metadata: {name: agent}
      allowHostPid: true
    crd.yaml: *constraints
