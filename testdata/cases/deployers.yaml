# Which stored object a change updates, and whether its deployer recreates the object.

- id: deployer-argo-namespace-moved
  why: The Application now deploys to another namespace, where the Deployment is a new one.
  verdict: accept
  label: model-labelled
  base:
    apps/web/web.yaml: &web |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers: [{name: main, image: "web:1"}]
    argo/web.yaml: &application |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web}
      spec:
        source: {repoURL: "https://example.com/shop.git", path: apps/web}
        destination: {name: in-cluster, namespace: shop}
  head:
    apps/web/web.yaml: &relabelled |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector:
          matchLabels: {app: store}
        template:
          metadata:
            labels: {app: store}
          spec:
            containers: [{name: main, image: "web:1"}]
    argo/web.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: web}
      spec:
        source: {repoURL: "https://example.com/shop.git", path: apps/web}
        destination: {name: in-cluster, namespace: store}

- id: deployer-argo-namespace-kept
  why: The Application deploys to the same namespace, so the selector changes.
  verdict: reject
  rule: immutable-field
  line: 6
  label: model-labelled
  base: {apps/web/web.yaml: *web, argo/web.yaml: *application}
  head: {apps/web/web.yaml: *relabelled, argo/web.yaml: *application}

- id: deployer-moved-to-another-cluster
  why: The other cluster does not hold this Deployment yet.
  verdict: accept
  label: model-labelled
  base: {clusters/east/web.yaml: *web}
  head: {clusters/west/web.yaml: *relabelled}

- id: deployer-moved-within-each-cluster
  why: Both clusters' copies moved, and one of them changed its selector.
  verdict: reject
  rule: immutable-field
  path: clusters/west/apps/web.yaml
  label: model-labelled
  base: {clusters/east/web.yaml: *web, clusters/west/web.yaml: *web}
  head: {clusters/east/apps/web.yaml: *web, clusters/west/apps/web.yaml: *relabelled}

- id: deployer-set-of-directories-forces
  why: The ApplicationSet makes an Application for each directory, and each recreates what it cannot update.
  verdict: accept
  label: model-labelled
  base:
    apps/migrate/job.yaml: &job |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:1"}]
    argo/set.yaml: &set |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: apps}
      spec:
        goTemplate: true
        generators:
        - git:
            repoURL: https://example.com/shop.git
            directories:
            - path: apps/*
            - {path: apps/manual, exclude: true}
        template:
          metadata: {name: "{{ .path.basename }}"}
          spec:
            source: {repoURL: "https://example.com/shop.git", path: "{{ .path.path }}"}
            syncPolicy:
              syncOptions: [Force=true, Replace=true]
  head:
    apps/migrate/job.yaml: &newer-job |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:2"}]
    argo/set.yaml: *set

- id: deployer-set-excludes-the-directory
  why: The ApplicationSet leaves this directory out, so nothing recreates the Job.
  verdict: reject
  rule: immutable-field
  label: model-labelled
  base: {apps/manual/job.yaml: *job, argo/set.yaml: *set}
  head: {apps/manual/job.yaml: *newer-job, argo/set.yaml: *set}

- id: deployer-set-of-elements-deploys
  why: The list's element names the overlay, so a build that fails there is certain to fail a sync.
  verdict: reject
  rule: build
  path: overlays/prod/kustomization.yaml
  label: model-labelled
  head:
    overlays/prod/kustomization.yaml: "resources: [absent.yaml]\n"
    argo/set.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: shop}
      spec:
        generators:
        - list:
            elements: [{stage: prod}]
        template:
          metadata: {name: "shop-{{stage}}"}
          spec:
            source: {repoURL: "https://example.com/shop.git", path: "overlays/{{stage}}"}

- id: deployer-flux-common-force
  why: Flux puts the annotation on every object, and then recreates the Job.
  verdict: accept
  label: model-labelled
  base:
    apps/migrate/job.yaml: *job
    flux/apps.yaml: &common-force |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: apps}
      spec:
        path: ./apps/migrate
        commonMetadata:
          annotations: {kustomize.toolkit.fluxcd.io/force: enabled}
  head: {apps/migrate/job.yaml: *newer-job, flux/apps.yaml: *common-force}

- id: deployer-force-from-the-kustomization
  why: The kustomization gives the Job the annotation that makes Flux recreate it.
  verdict: accept
  label: model-labelled
  base:
    app/job.yaml: *job
    app/kustomization.yaml: &annotating |
      resources: [job.yaml]
      commonAnnotations: {kustomize.toolkit.fluxcd.io/force: enabled}
  head: {app/job.yaml: *newer-job, app/kustomization.yaml: *annotating}

- id: deployer-prefix-changed
  why: Under another prefix the Deployment is a new one.
  verdict: accept
  label: model-labelled
  base: {app/web.yaml: *web, app/kustomization.yaml: "resources: [web.yaml]\nnamePrefix: blue-\n"}
  head: {app/web.yaml: *relabelled, app/kustomization.yaml: "resources: [web.yaml]\nnamePrefix: green-\n"}

- id: deployer-template-labels-on-a-deployment
  why: includeTemplates leaves the selector alone.
  verdict: accept
  label: model-labelled
  base: {app/all.yaml: *web, app/kustomization.yaml: "resources: [all.yaml]\n"}
  head:
    app/all.yaml: *web
    app/kustomization.yaml: &template-labels |
      resources: [all.yaml]
      labels:
      - pairs: {team: billing}
        includeTemplates: true

- id: deployer-template-labels-on-a-job
  why: includeTemplates changes the pod template of the Job.
  verdict: reject
  rule: immutable-field
  path: app/kustomization.yaml
  span: [2, 4]
  label: model-labelled
  base: {app/all.yaml: *job, app/kustomization.yaml: "resources: [all.yaml]\n"}
  head: {app/all.yaml: *job, app/kustomization.yaml: *template-labels}

- id: deployer-hash-reaches-a-job
  why: The generated name changes, and with it the pod template of the Job that refers to it.
  verdict: reject
  rule: immutable-field
  label: model-labelled
  base:
    app/job.yaml: &configured-job |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:1", envFrom: [{configMapRef: {name: settings}}]}]
    app/kustomization.yaml: "resources: [job.yaml]\nconfigMapGenerator: [{name: settings, literals: [MODE=a]}]\n"
  head:
    app/job.yaml: *configured-job
    app/kustomization.yaml: "resources: [job.yaml]\nconfigMapGenerator: [{name: settings, literals: [MODE=b]}]\n"

- id: deployer-immutable-generator-without-hash
  why: With no hash in its name, the immutable ConfigMap is updated.
  verdict: reject
  rule: immutable-field
  label: model-labelled
  base:
    app/kustomization.yaml: |
      generatorOptions: {disableNameSuffixHash: true, immutable: true}
      configMapGenerator: [{name: settings, literals: [MODE=a]}]
  head:
    app/kustomization.yaml: |
      generatorOptions: {disableNameSuffixHash: true, immutable: true}
      configMapGenerator: [{name: settings, literals: [MODE=b]}]

- id: deployer-overlay-keeps-the-selector
  why: The only overlay writes the old selector over the new one.
  verdict: accept
  label: model-labelled
  base:
    base/web.yaml: *web
    base/kustomization.yaml: &lists-web "resources: [web.yaml]\n"
    prod/kustomization.yaml: &pins-selector |
      resources: [../base]
      labels: [{pairs: {app: web}, includeSelectors: true}]
  head: {base/web.yaml: *relabelled, base/kustomization.yaml: *lists-web, prod/kustomization.yaml: *pins-selector}

- id: deployer-chart-job-named-by-revision
  why: Each upgrade makes a Job of another name.
  verdict: accept
  label: model-labelled
  base:
    chart/Chart.yaml: &chart "apiVersion: v2\nname: shop\nversion: 1.0.0\n"
    chart/templates/job.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: migrate-{{ .Release.Revision }}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:1"}]
  head:
    chart/Chart.yaml: *chart
    chart/templates/job.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: migrate-{{ .Release.Revision }}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:2"}]

- id: deployer-chart-job-named-at-random
  why: Each upgrade makes a Job of another name.
  verdict: accept
  label: model-labelled
  base:
    chart/Chart.yaml: *chart
    chart/values.yaml: "tag: '1'\n"
    chart/templates/job.yaml: &random-job |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: migrate-{{ randAlphaNum 5 | lower }}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:{{ .Values.tag }}"}]
  head: {chart/Chart.yaml: *chart, chart/values.yaml: "tag: '2'\n", chart/templates/job.yaml: *random-job}

- id: deployer-chart-job-named-by-version
  why: The chart's version changed with the image, so the Job is a new one.
  verdict: accept
  label: model-labelled
  base:
    chart/Chart.yaml: *chart
    chart/templates/job.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: migrate-{{ .Chart.Version | replace "." "-" }}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:1"}]
  head:
    chart/Chart.yaml: "apiVersion: v2\nname: shop\nversion: 1.1.0\n"
    chart/templates/job.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: migrate-{{ .Chart.Version | replace "." "-" }}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "migrate:2"}]
