# Objects as kustomize, Helm, Flux and Argo CD render them.

- id: deploy-inline-patch
  why: The inline patch adds a port that is out of range.
  verdict: reject
  rule: invalid-value
  path: prod/kustomization.yaml
  line: 13
  label: model-labelled
  head:
    base/kustomization.yaml: &base-kustomization-1 |
      resources: [web.yaml]
    base/web.yaml: &base-web-2 |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: main
              image: web:1
    prod/kustomization.yaml: |
      resources: [../base]
      patches:
      - patch: |
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: web}
          spec:
            template:
              spec:
                containers:
                - name: main
                  ports:
                  - containerPort: 70000

- id: deploy-json-patch
  why: The JSON patch sets replicas to a string.
  verdict: reject
  rule: schema
  path: prod/kustomization.yaml
  line: 7
  label: model-labelled
  head:
    base/kustomization.yaml: *base-kustomization-1
    base/web.yaml: *base-web-2
    prod/kustomization.yaml: |
      resources: [../base]
      patches:
      - target: {kind: Deployment}
        patch: |
          - op: add
            path: /spec/replicas
            value: two

- id: deploy-namespace
  why: The namespace of the kustomization is no valid name.
  verdict: reject
  rule: invalid-value
  path: prod/kustomization.yaml
  line: 2
  label: model-labelled
  head:
    base/kustomization.yaml: *base-kustomization-1
    base/web.yaml: *base-web-2
    prod/kustomization.yaml: |
      resources: [../base]
      namespace: Shop_Prod

- id: deploy-patch-completes-base
  why: The overlay gives the image that the base lacks.
  verdict: accept
  label: model-labelled
  head:
    base/kustomization.yaml: *base-kustomization-1
    base/web.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: main
    prod/kustomization.yaml: |
      resources: [../base]
      patches:
      - target: {kind: Deployment}
        patch: '[{"op": "add", "path": "/spec/template/spec/containers/0/image", "value": "web"}]'

- id: deploy-patch-matches-nothing
  why: The second patch names a Deployment that is not there.
  verdict: reject
  rule: build
  path: prod/kustomization.yaml
  line: 4
  at_most: warning
  label: model-labelled
  head:
    base/kustomization.yaml: *base-kustomization-1
    base/web.yaml: *base-web-2
    prod/kustomization.yaml: |
      resources: [../base]
      patches:
      - path: one.yaml
      - path: two.yaml
    prod/one.yaml: |
      {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}
    prod/two.yaml: |
      {apiVersion: apps/v1, kind: Deployment, metadata: {name: worker}, spec: {replicas: 2}}

- id: deploy-misspelled-field
  why: It built at the base, and a kustomization has no such field.
  verdict: reject
  rule: build
  path: prod/kustomization.yaml
  line: 2
  label: model-labelled
  base:
    base/kustomization.yaml: *base-kustomization-1
    base/web.yaml: *base-web-2
    prod/kustomization.yaml: |
      resources: [../base]
  head:
    base/kustomization.yaml: *base-kustomization-1
    base/web.yaml: *base-web-2
    prod/kustomization.yaml: |
      resources: [../base]
      namespaces: shop

- id: deploy-missing-resource-deployed
  why: Flux deploys a root that lists a file which is not there.
  verdict: reject
  rule: build
  path: app/kustomization.yaml
  line: 3
  label: model-labelled
  head:
    app/kustomization.yaml: |
      resources:
      - web.yaml
      - gone.yaml
    app/web.yaml: *base-web-2
    ks.yaml: &ks-3 |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: web}
      spec:
        path: ./app

- id: deploy-duplicate-in-build
  why: Two files of one root define the same Deployment.
  verdict: reject
  rule: duplicate-object
  path: app/b.yaml
  line: 4
  label: model-labelled
  head:
    app/kustomization.yaml: |
      resources: [a.yaml, b.yaml]
    app/a.yaml: *base-web-2
    app/b.yaml: &app-b-4 |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: main
              image: web:2

- id: deploy-duplicate-in-transformed-build
  why: Two files of one overlay define the same Deployment.
  verdict: reject
  rule: duplicate-object
  path: prod/web.yaml
  line: 4
  label: model-labelled
  head:
    base/kustomization.yaml: *base-kustomization-1
    base/web.yaml: *base-web-2
    prod/kustomization.yaml: |
      resources: [../base, web.yaml]
      namespace: shop
    prod/web.yaml: *app-b-4

- id: deploy-duplicate-in-file
  why: The second Job replaces the first.
  verdict: reject
  rule: duplicate-object
  path: jobs.yaml
  line: 12
  label: model-labelled
  head:
    jobs.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:1"}]
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:2"}]

- id: deploy-equal-copies-in-file
  why: An equal copy changes nothing.
  verdict: accept
  label: model-labelled
  head:
    jobs.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:1"}]
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:1"}]

- id: deploy-string-on
  why: Kustomize reads `on` as a string, and quotes it.
  verdict: accept
  label: model-labelled
  head:
    app/kustomization.yaml: |
      resources: [a.yaml]
    app/a.yaml: |
      {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {mode: on}}

- id: deploy-images-change-job
  why: The new tag changes the template of a Job.
  verdict: reject
  rule: immutable-field
  path: app/kustomization.yaml
  line: 4
  label: model-labelled
  base:
    app/kustomization.yaml: |
      resources: [job.yaml]
      images:
      - name: migrate
        newTag: v2
    app/job.yaml: &app-job-5 |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:1"}]
  head:
    app/kustomization.yaml: |
      resources: [job.yaml]
      images:
      - name: migrate
        newTag: v3
    app/job.yaml: *app-job-5

- id: deploy-overlay-moved
  why: The overlay moved, and its selector label changed.
  verdict: reject
  rule: immutable-field
  path: envs/prod/kustomization.yaml
  line: 3
  label: model-labelled
  base:
    base/kustomization.yaml: *base-kustomization-1
    base/web.yaml: *base-web-2
    prod/kustomization.yaml: |
      resources: [../base]
      commonLabels:
        team: a
  head:
    base/kustomization.yaml: *base-kustomization-1
    base/web.yaml: *base-web-2
    envs/prod/kustomization.yaml: |
      resources: [../../base]
      commonLabels:
        team: b

- id: deploy-flux-substitute
  why: The variable makes a name with capitals.
  verdict: reject
  rule: invalid-value
  path: app/web.yaml
  line: 15
  label: model-labelled
  head:
    app/kustomization.yaml: *base-kustomization-1
    app/web.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: ${PART}
              image: web:1
    ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: web}
      spec:
        path: ./app
        postBuild:
          substitute: {PART: Main}

- id: deploy-flux-target-namespace
  why: Another target namespace makes another object.
  verdict: accept
  label: model-labelled
  base:
    app/kustomization.yaml: *base-kustomization-1
    app/web.yaml: *base-web-2
    ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: web}
      spec:
        path: ./app
        targetNamespace: old
  head:
    app/kustomization.yaml: *base-kustomization-1
    app/web.yaml: &app-web-6 |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: shop
        template:
          metadata:
            labels:
              app: shop
          spec:
            containers:
            - name: main
              image: web:1
    ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: web}
      spec:
        path: ./app
        targetNamespace: new

- id: deploy-flux-component
  why: The component that Flux adds writes a label into the selector.
  verdict: reject
  rule: immutable-field
  path: team/kustomization.yaml
  line: 4
  label: model-labelled
  base:
    base/kustomization.yaml: *base-kustomization-1
    base/web.yaml: *base-web-2
    team/kustomization.yaml: &team-kustomization-7 |
      apiVersion: kustomize.config.k8s.io/v1alpha1
      kind: Component
      commonLabels:
        team: a
    ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: web}
      spec:
        path: ./base
  head:
    base/kustomization.yaml: *base-kustomization-1
    base/web.yaml: *base-web-2
    team/kustomization.yaml: *team-kustomization-7
    ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: web}
      spec:
        path: ./base
        components: [../team]

- id: deploy-flux-parent-forces
  why: The parent patches `force` into its children.
  verdict: accept
  label: model-labelled
  base:
    app/kustomization.yaml: &app-kustomization-8 |
      resources: [job.yaml]
    app/job.yaml: *app-job-5
    children/web.yaml: *ks-3
    root.yaml: &root-9 |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: root}
      spec:
        path: ./children
        patches:
        - target: {kind: Kustomization}
          patch: '[{"op": "add", "path": "/spec/force", "value": true}]'
  head:
    app/kustomization.yaml: *app-kustomization-8
    app/job.yaml: &app-job-10 |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:2"}]
    children/web.yaml: *ks-3
    root.yaml: *root-9

- id: deploy-flux-path-moved
  why: The directory that Flux deploys is gone.
  verdict: reject
  rule: build
  path: ks.yaml
  line: 5
  label: model-labelled
  base:
    ks.yaml: *ks-3
    app/web.yaml: *base-web-2
  head:
    apps/web/web.yaml: *base-web-2
    ks.yaml: *ks-3

- id: deploy-argo-forces
  why: The Application recreates what it cannot update.
  verdict: accept
  label: model-labelled
  base:
    app/job.yaml: *app-job-5
    argo.yaml: &argo-11 |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web}
      spec:
        source: {path: app}
        syncPolicy: {syncOptions: [Force=true, Replace=true]}
  head:
    app/job.yaml: *app-job-10
    argo.yaml: *argo-11

- id: deploy-argo-labels
  why: The Application adds a label to the selector.
  verdict: reject
  rule: immutable-field
  path: argo.yaml
  line: 8
  label: model-labelled
  base:
    base/kustomization.yaml: *base-kustomization-1
    base/web.yaml: *base-web-2
    argo.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web}
      spec:
        source: {path: base}
  head:
    base/kustomization.yaml: *base-kustomization-1
    base/web.yaml: *base-web-2
    argo.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web}
      spec:
        source:
          path: base
          kustomize:
            commonLabels: {team: a}

- id: deploy-hook
  why: A hook is deleted before it is created again.
  verdict: accept
  label: model-labelled
  base:
    job.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate, annotations: {argocd.argoproj.io/hook: PreSync}}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:1"}]
  head:
    job.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate, annotations: {argocd.argoproj.io/hook: PreSync}}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:2"}]

- id: deploy-recreated
  why: The configuration says that the Job is replaced.
  verdict: accept
  label: model-labelled
  base:
    job.yaml: *app-job-5
    .kubevet.yaml: &kubevet-12 |
      recreated: [{kind: Job, name: migrate}]
  head:
    job.yaml: *app-job-10
    .kubevet.yaml: *kubevet-12

- id: deploy-new-version-directory
  why: A new version is compared with the one before it.
  verdict: reject
  rule: immutable-field
  path: bundle/1.10.0/web.yaml
  line: 8
  label: model-labelled
  base:
    bundle/1.9.0/web.yaml: *base-web-2
  head:
    bundle/1.9.0/web.yaml: *base-web-2
    bundle/1.10.0/web.yaml: *app-web-6

- id: deploy-superseded-version
  why: Nobody deploys the older version.
  verdict: accept
  label: model-labelled
  head:
    bundle/1.9.0/web.yaml: |
      apiVersion: extensions/v1beta1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: main
              image: web:1
    bundle/1.10.0/web.yaml: *base-web-2

- id: deploy-chart-ci-values
  why: The values under ci/ put an unknown field into the container.
  verdict: reject
  rule: schema
  path: chart/templates/web.yaml
  line: 18
  label: model-labelled
  head:
    chart/Chart.yaml: &chart-Chart-13 |
      apiVersion: v2
      name: web
      version: 1.0.0
    chart/templates/web.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: main
              image: web:1
              resources:
                {{- toYaml .Values.resources | nindent 10 }}
    chart/values.yaml: |
      resources: {}
    chart/ci/big-values.yaml: |
      resources: {limit: {cpu: 1}}

- id: deploy-chart-version-in-selector
  why: The selector holds the version of the chart.
  verdict: reject
  rule: immutable-field
  path: chart/templates/web.yaml
  line: 8
  label: model-labelled
  base:
    chart/Chart.yaml: &chart-Chart-14 |
      apiVersion: v2
      name: web
      version: 0.9.0
    chart/templates/web.yaml: &chart-templates-web-15 |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: v{{ .Chart.Version }}
        template:
          metadata:
            labels:
              app: v{{ .Chart.Version }}
          spec:
            containers:
            - name: main
              image: web:1
  head:
    chart/Chart.yaml: *chart-Chart-13
    chart/templates/web.yaml: *chart-templates-web-15

- id: deploy-chart-release-values
  why: The HelmRelease gives a name with capitals.
  verdict: reject
  rule: invalid-value
  path: chart/templates/web.yaml
  line: 15
  label: model-labelled
  head:
    chart/Chart.yaml: *chart-Chart-13
    chart/templates/web.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: {{ .Values.part }}
              image: web:1
    chart/values.yaml: |
      part: main
    release.yaml: |
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: web}
      spec:
        chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: own}}}
        values: {part: Main}

- id: deploy-chart-random
  why: Random values and the time are unknown.
  verdict: accept
  label: model-labelled
  base:
    chart/Chart.yaml: *chart-Chart-14
    chart/templates/secret.yaml: &chart-templates-secret-16 |
      apiVersion: v1
      kind: Secret
      metadata: {name: login}
      immutable: true
      stringData:
        password: {{ randAlphaNum 20 | quote }}
        made: {{ now | date "2006-01-02T15:04:05.000" | quote }}
  head:
    chart/Chart.yaml: *chart-Chart-13
    chart/templates/secret.yaml: *chart-templates-secret-16

- id: deploy-chart-capabilities
  why: The target version has no PodSecurityPolicy, so the branch is not taken.
  verdict: accept
  label: model-labelled
  head:
    chart/Chart.yaml: *chart-Chart-13
    chart/templates/web.yaml: |
      {{- if .Capabilities.APIVersions.Has "policy/v1beta1" }}
      apiVersion: policy/v1beta1
      kind: PodSecurityPolicy
      metadata: {name: web}
      {{- end }}

- id: deploy-chart-needs-values
  why: The chart leaves the image to its user.
  verdict: reject
  rule: invalid-value
  path: chart/templates/web.yaml
  line: 16
  at_most: warning
  label: model-labelled
  head:
    chart/Chart.yaml: *chart-Chart-13
    chart/templates/web.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: main
              image: {{ .Values.image }}
    chart/values.yaml: |
      image: ""
