# Evidence that changes or qualifies a finding, and look-alikes that have none.

- id: evidence-helm-trimmed-separator
  verdict: accept
  label: model-labelled
  why: Helm splits at a line that starts with three dashes, whatever follows them.
  head:
    c/Chart.yaml: &chart "{apiVersion: v2, name: c, version: 0.1.0}\n"
    c/templates/accounts.yaml: |
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: a}
      ---
      {{- if .Values.second -}}
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: b}
      {{- end }}

- id: evidence-last-iteration-supplies-field
  verdict: accept
  label: model-labelled
  head:
    c/Chart.yaml: *chart
    c/templates/pod.yaml: |
      {{- if .Values.steps }}
      apiVersion: v1
      kind: Pod
      metadata: {name: a}
      spec:
        restartPolicy: Never
      {{- range $i, $step := .Values.steps }}
      {{- if and (eq $i 0) (gt (len $.Values.steps) 1) }}
        initContainers:
      {{- else if eq $i (sub (len $.Values.steps) 1) }}
        containers:
      {{- end }}
        - {name: "{{ $step }}", image: tool}
      {{- end }}
      {{- end }}

- id: evidence-guard-between-removed-versions
  verdict: reject
  rule: removed-api
  label: model-labelled
  why: No branch selects a served version.
  head:
    addons/job.yaml.tmpl: |
      apiVersion: {{ if .Alpha }}batch/v2alpha1{{ else }}batch/v1beta1{{ end }}
      kind: CronJob
      metadata: {name: a}

- id: evidence-environment-named-test
  verdict: reject
  rule: invalid-value
  label: model-labelled
  head:
    shop/test/account.yaml: &invalid-account "{apiVersion: v1, kind: ServiceAccount, metadata: {name: Web}}\n"
    shop/prod/account.yaml: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}\n"

- id: evidence-ambiguous-test-directory
  verdict: reject
  at_least: warning
  at_most: warning
  label: model-labelled
  head:
    shop/test/account.yaml: *invalid-account

- id: evidence-archive-directory
  verdict: accept
  label: model-labelled
  head:
    .archive/account.yaml: *invalid-account

- id: evidence-equal-duplicate-key
  verdict: reject
  rule: duplicate-key
  at_least: warning
  at_most: warning
  label: model-labelled
  head:
    account.yaml: &equal-duplicate |
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: web
        labels:
          app: web
        labels:
          app: web

- id: evidence-equal-duplicate-key-in-kustomization
  verdict: reject
  rule: duplicate-key
  label: model-labelled
  head:
    account.yaml: *equal-duplicate
    kustomization.yaml: "resources: [account.yaml]\n"

- id: evidence-kustomize-quotes-annotations
  verdict: accept
  label: model-labelled
  head:
    account.yaml: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: web, annotations: {wave: 1}}}\n"
    kustomization.yaml: "resources: [account.yaml]\n"

- id: evidence-static-pod-empty-unknown-field
  verdict: reject
  rule: schema
  at_least: warning
  at_most: warning
  label: model-labelled
  head:
    etc/kubernetes/manifests/a.yaml: "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {mounts: [], containers: [{name: a, image: a}]}}\n"

- id: evidence-pinned-cluster-version
  verdict: reject
  rule: removed-api
  at_least: warning
  at_most: warning
  flags: []
  label: model-labelled
  head:
    version.yaml: |
      apiVersion: config.openshift.io/v1
      kind: ClusterVersion
      metadata: {name: version}
      spec: {clusterID: a, desiredUpdate: {version: 4.9.21}}
    budget.yaml: "{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: a}}\n"

- id: evidence-copied-crd-new-field
  verdict: accept
  label: model-labelled
  why: The module keeps a copy of another project's CRD, whose other releases may have the field.
  head:
    api/doc.go: &api-package "// +groupName=depot.example.com\npackage api\n"
    hack/crds/routes.yaml: &route-crd |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: routes.mesh.example.org}
      spec:
        group: mesh.example.org
        scope: Namespaced
        names: {kind: Route, plural: routes}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {timeout: {type: string}}}}}
    examples/route.yaml: "{apiVersion: mesh.example.org/v1, kind: Route, metadata: {name: a}, spec: {externalAuth: true}}\n"

- id: evidence-copied-crd-typo
  verdict: reject
  rule: schema
  label: model-labelled
  head:
    api/doc.go: *api-package
    hack/crds/routes.yaml: *route-crd
    examples/route.yaml: "{apiVersion: mesh.example.org/v1, kind: Route, metadata: {name: a}, spec: {timout: 1s}}\n"

- id: evidence-markdown-excerpt
  verdict: accept
  label: model-labelled
  head:
    README.md: |
      ```yaml
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {replicas: 2}
      ```

- id: evidence-generated-resource
  verdict: accept
  label: model-labelled
  head:
    app/kustomization.yaml: "resources: [all.yaml]\n"
    app/build.sh: "helm template chart > all.yaml && kustomize build\n"

- id: evidence-multiline-filter
  verdict: accept
  label: model-labelled
  head:
    olm/account.yaml: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: null}}\n"
    olm/generate.sh: |
      yq eval '
        .metadata.name = env(name) |
        .metadata.namespace = env(namespace)' \
        account.yaml > "$output"

- id: evidence-markdown-template
  verdict: accept
  label: model-labelled
  head:
    README.md.gotmpl: |
      ---
      title: {{ .Title }}
      ---
      ```yaml
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: web}
      ```

- id: evidence-variable-deployer-path
  verdict: accept
  label: model-labelled
  why: The Flux Kustomization that reaches the directory adds the selector.
  head:
    clusters/lab/shop.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: shop}
      spec:
        interval: 1m
        prune: true
        path: ./shop/${ENVIRONMENT}
        sourceRef: {kind: GitRepository, name: flux-system}
        patches:
        - target: {kind: Deployment}
          patch: '[{"op": "add", "path": "/spec/selector", "value": {"matchLabels": {"app": "web"}}}]'
    shop/prod/kustomization.yaml: "resources: [web.yaml]\n"
    shop/prod/web.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: web}]}

- id: evidence-secret-reference
  verdict: accept
  label: model-labelled
  head:
    secret.yaml.tpl: |
      apiVersion: v1
      kind: Secret
      metadata: {name: tls}
      data:
        token: op://cluster/tls/token

- id: evidence-template-fragment
  verdict: accept
  label: model-labelled
  head:
    header.tmpl.yaml: |
      {{- if .Values.rbac }}
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
    release.sh: "cat header.tmpl.yaml rules.yaml footer.txt > role.yaml\n"

- id: evidence-alternatives-in-demo
  verdict: accept
  label: model-labelled
  head:
    demos/accounts.yaml: |
      {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}, automountServiceAccountToken: true}
      ---
      {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}, automountServiceAccountToken: false}
