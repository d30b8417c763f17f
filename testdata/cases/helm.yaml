# Charts: failed renders, values, and template faults.

- id: value-shared-by-templates
  why: "One value breaks two templates, and is reported once."
  label: model-labelled
  verdict: reject
  rule: schema
  path: web/values.yaml
  line: 4
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      securityContext:
        capabilities:
          drop: [ALL]
          runAsUser: 1000
    web/templates/a.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - name: main
              image: registry.example.com/web:1
              securityContext:
                {{- toYaml .Values.securityContext | nindent 10 }}
    web/templates/b.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: api
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - name: main
              image: registry.example.com/web:1
              securityContext:
                {{- toYaml .Values.securityContext | nindent 10 }}

- id: value-in-deployer
  why: "The release sets the invalid value."
  label: model-labelled
  verdict: reject
  rule: schema
  path: release.yaml
  line: 13
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      securityContext: {}
    web/templates/a.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - name: main
              image: registry.example.com/web:1
              securityContext:
                {{- toYaml .Values.securityContext | nindent 10 }}
    release.yaml: |
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: web
      spec:
        interval: 10m
        chart:
          spec:
            chart: ./web
            sourceRef: {kind: GitRepository, name: flux-system}
        values:
          securityContext:
            runAsUser: root

- id: unknown-key-in-template
  why: "The template misspells the key; the value is valid."
  label: model-labelled
  verdict: reject
  rule: schema
  path: web/templates/a.yaml
  line: 12
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      class: high
    web/templates/a.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            priorityClass: {{ .Values.class }}
            containers:
            - name: main
              image: registry.example.com/web:1

- id: undefined-function
  why: "Helm parses every branch."
  label: model-labelled
  verdict: reject
  rule: build
  path: web/templates/a.yaml
  line: 7
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      {}
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        {{- if .Values.on }}
        a: {{ .Values.a | qoute }}
        {{- end }}

- id: failure-in-helper
  why: "The helper reads below an absent key."
  label: model-labelled
  verdict: reject
  rule: build
  path: web/templates/_helpers.tpl
  line: 2
  at_most: warning
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      {}
    web/templates/_helpers.tpl: |
      {{- define "web.zone" -}}
      {{ .Values.cloud.zone }}
      {{- end }}
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        a: {{ include "web.zone" . }}

- id: failure-of-overridden-defaults
  why: "The only release supplies the value."
  label: model-labelled
  verdict: accept
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      {}
    web/templates/_helpers.tpl: |
      {{- define "web.zone" -}}
      {{ .Values.cloud.zone }}
      {{- end }}
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        a: {{ include "web.zone" . }}
    release.yaml: |
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: web
      spec:
        interval: 10m
        chart:
          spec:
            chart: ./web
            sourceRef: {kind: GitRepository, name: flux-system}
        values:
          cloud: {zone: a}

- id: failure-of-release
  why: "The only release lacks the value."
  label: model-labelled
  verdict: reject
  rule: build
  path: web/templates/_helpers.tpl
  line: 2
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      {}
    web/templates/_helpers.tpl: |
      {{- define "web.zone" -}}
      {{ .Values.cloud.zone }}
      {{- end }}
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        a: {{ include "web.zone" . }}
    release.yaml: |
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: web
      spec:
        interval: 10m
        chart:
          spec:
            chart: ./web
            sourceRef: {kind: GitRepository, name: flux-system}
        values:
          other: a

- id: failure-from-lookup
  why: "`lookup` returns the Secret in a cluster."
  label: model-labelled
  verdict: accept
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      {}
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        a: {{ (lookup "v1" "Secret" "a" "b").data.key | b64dec }}

- id: template-of-missing-dependency
  why: "The dependency may define the template."
  label: model-labelled
  verdict: accept
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
      dependencies:
      - {name: db, version: 1.0.0, repository: "https://charts.example.com"}
    web/values.yaml: |
      {}
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        a: {{ include "db.name" . }}

- id: default-of-missing-dependency
  why: "The dependency has a default for the port."
  label: model-labelled
  verdict: accept
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
      dependencies:
      - {name: db, version: 1.0.0, repository: "https://charts.example.com"}
    web/values.yaml: |
      {}
    web/templates/a.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - name: main
              image: registry.example.com/web:1
              ports:
              - containerPort: {{ .Values.db.port }}

- id: undefined-template-in-unused-helper
  why: "Nothing calls the helper."
  label: model-labelled
  verdict: accept
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      {}
    web/templates/_helpers.tpl: |
      {{- define "web.old" -}}
      {{ include "web.gone" . }}
      {{- end }}
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        a: b

- id: undefined-template-in-branch
  why: "The branch is off by default."
  label: model-labelled
  verdict: reject
  rule: build
  path: web/templates/a.yaml
  line: 7
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      {}
    web/templates/_helpers.tpl: |
      {{- define "web.name" -}}
      web
      {{- end }}
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        {{- if .Values.on }}
        a: {{ include "web.nmae" . }}
        {{- end }}

- id: rendered-syntax-error
  why: "The default value has a colon and a space."
  label: model-labelled
  verdict: reject
  rule: build
  path: web/templates/a.yaml
  line: 7
  at_most: warning
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      motto: "a: b"
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        first: a
        motto: {{ .Values.motto }}
        last: z

- id: helper-tab-in-block-scalar
  why: "The tab is content of a Makefile."
  label: model-labelled
  verdict: accept
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      {}
    web/templates/_helpers.tpl: |
      {{- define "web.make" -}}
      all: web
      	cc web.c
      {{- end }}
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        Makefile: |
          {{- include "web.make" . | nindent 4 }}

- id: range-in-block-scalar
  why: "The repeated key is text."
  label: model-labelled
  verdict: accept
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      hosts: [a, b]
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        hosts: |
          {{- range .Values.hosts }}
          host: {{ . }}
          {{- end }}

- id: yaml-output-before-literal
  why: "The values are indented deeper than the literal key after them."
  label: model-labelled
  verdict: reject
  rule: yaml-syntax
  path: web/templates/a.yaml
  line: 7
  at_most: warning
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      extra: {}
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        {{- with .Values.extra }}
        {{- toYaml . | nindent 4 }}
        {{- end }}
        a: b

- id: schema-requires-value
  why: "The chart asks for `host`."
  label: model-labelled
  verdict: accept
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      size: 1
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        a: b
    web/values.schema.json: |
      {"$schema": "http://json-schema.org/schema#", "required": ["host"], "properties": {"size": {"$ref": "#/definitions/size"}}, "definitions": {"size": {"type": "integer"}}}

- id: schema-rejects-release
  why: "The release has the wrong type."
  label: model-labelled
  verdict: reject
  rule: build
  path: release.yaml
  line: 13
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      size: 1
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        a: b
    web/values.schema.json: |
      {"$schema": "http://json-schema.org/schema#", "required": ["host"], "properties": {"size": {"$ref": "#/definitions/size"}}, "definitions": {"size": {"type": "integer"}}}
    release.yaml: |
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: web
      spec:
        interval: 10m
        chart:
          spec:
            chart: ./web
            sourceRef: {kind: GitRepository, name: flux-system}
        values:
          host: a
          size: large

- id: schema-disabled
  why: "The release disables the schema."
  label: model-labelled
  verdict: accept
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      size: 1
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        a: b
    web/values.schema.json: |
      {"$schema": "http://json-schema.org/schema#", "required": ["host"], "properties": {"size": {"$ref": "#/definitions/size"}}, "definitions": {"size": {"type": "integer"}}}
    release.yaml: |
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: web
      spec:
        interval: 10m
        chart:
          spec:
            chart: ./web
            sourceRef: {kind: GitRepository, name: flux-system}
        install: {disableSchemaValidation: true}
        values:
          size: large

- id: value-renamed-in-template
  why: "The template no longer reads the value."
  label: model-labelled
  verdict: reject
  rule: unused-value
  path: web/values.yaml
  line: 1
  at_most: warning
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      level: debug
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        a: {{ .Values.verbosity | default "info" }}
  base:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      level: debug
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        a: {{ .Values.level }}

- id: value-read-through-variable
  why: "Both keys are read."
  label: model-labelled
  verdict: accept
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      log: {level: a}
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        {{- $log := .Values.log }}
        a: {{ $log.level }}
        b: "{{ .Values.log.levels }}"

- id: value-misspelled-in-release
  why: "The release misspells a nested key."
  label: model-labelled
  verdict: reject
  rule: unused-value
  path: release.yaml
  line: 13
  at_most: warning
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      log: {level: a}
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        {{- with .Values.log }}
        a: {{ .level }}
        {{- end }}
    release.yaml: |
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: web
      spec:
        interval: 10m
        chart:
          spec:
            chart: ./web
            sourceRef: {kind: GitRepository, name: flux-system}
        values:
          log:
            levle: b

- id: tab-in-values
  why: "Helm cannot load the values."
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: web/values.yaml
  line: 2
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      log:
      	level: a
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        a: b

- id: toleration-in-values-content
  why: "The toleration misspells the control-plane taint."
  label: model-labelled
  verdict: reject
  rule: toleration-mismatch
  path: traefik.yaml
  line: 8
  head:
    traefik.yaml: |
      apiVersion: helm.cattle.io/v1
      kind: HelmChartConfig
      metadata:
        name: traefik
      spec:
        valuesContent: |-
          tolerations:
          - key: node-role.kubernetes.io/contol-plane
            operator: Exists

- id: helper-in-disabled-branch
  why: "The helper has an unknown field, and the defaults do not render it."
  label: model-labelled
  verdict: reject
  rule: schema
  path: web/templates/a.yaml
  line: 13
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      {}
    web/templates/_helpers.tpl: |
      {{- define "web.scheduling" -}}
      priorityClass: high
      {{- end }}
    web/templates/a.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            {{- if .Values.on }}
            {{- include "web.scheduling" . | nindent 6 }}
            {{- end }}
            containers:
            - name: main
              image: registry.example.com/web:1

- id: recursive-helper
  why: "The recursion is in a branch that is off by default."
  label: model-labelled
  verdict: accept
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      {}
    web/templates/_helpers.tpl: |
      {{- define "web.loop" -}}
      {{ include "web.loop" . | indent 2 }}
      {{ include "web.loop" . | indent 2 }}
      {{- end }}
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        a: b
        {{- if .Values.on }}
        {{- include "web.loop" . | nindent 2 }}
        {{- end }}

- id: emptied-list
  why: "An empty list renders as `[]` after an item."
  label: model-labelled
  verdict: reject
  rule: yaml-syntax
  path: web/templates/a.yaml
  line: 17
  at_most: warning
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      args: [--quiet]
    web/templates/a.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - name: main
              image: registry.example.com/web:1
              args:
              - --serve
              {{- toYaml .Values.args | nindent 8 }}

- id: emptied-list-with-guard
  why: "`with` skips an empty list."
  label: model-labelled
  verdict: accept
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    web/values.yaml: |
      args: [--quiet]
    web/templates/a.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - name: main
              image: registry.example.com/web:1
              args:
              - --serve
              {{- with .Values.args }}
              {{- toYaml . | nindent 8 }}
              {{- end }}

- id: failure-beside-missing-dependency
  why: "The absent key does not belong to the dependency."
  label: model-labelled
  verdict: reject
  rule: build
  path: web/templates/a.yaml
  line: 6
  at_most: warning
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
      dependencies:
      - {name: db, version: 1.0.0, repository: "https://charts.example.com"}
    web/values.yaml: |
      {}
    web/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        a: {{ .Values.cloud.zone }}
