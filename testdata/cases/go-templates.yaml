- id: template-two-conditions
  why: The key repeats only where two unrelated conditions hold.
  label: model-labelled
  verdict: reject
  rule: duplicate-key
  path: bindata/web.yaml
  line: 13
  at_most: warning
  head:
    bindata/web.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: web
          image: web:1
      {{- if .A }}
        hostname: a
      {{- end }}
      {{- if .B }}
        hostname: b
      {{- end }}

- id: template-nested-conditions
  why: Nested conditions are one branch, among others that do not matter.
  label: model-labelled
  verdict: reject
  rule: schema
  path: bindata/web.yaml
  line: 11
  head:
    bindata/web.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: web
          image: web:1
      {{- if .A }}
      {{- if .B }}
        hostName: a
      {{- end }}
      {{- end }}
      {{- if .C }}
        hostPID: true
      {{- end }}

- id: template-one-value-two-constants
  why: A value equals one constant at most, and one of them is taken to apply.
  label: model-labelled
  verdict: accept
  head:
    bindata/web.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: web
      {{- if eq .Mode "a" }}
          image: a
      {{- end }}
      {{- if eq "b" .Mode }}
          image: b
      {{- end }}

- id: template-condition-in-variable
  why: The variable and the dot represent the same value as the field.
  label: model-labelled
  verdict: accept
  head:
    bindata/web.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: web
          image: web:1
      {{- $dns := .Net.DNS }}
      {{- if empty $dns }}
        dnsPolicy: Default
      {{- end }}
      {{- with .Net }}
      {{- if .DNS }}
        dnsPolicy: ClusterFirst
      {{- end }}
      {{- end }}

- id: template-flag-set-in-branch
  why: The flag is set exactly where the first branch is taken.
  label: model-labelled
  verdict: accept
  head:
    bindata/web.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: web
          image: web:1
      {{- $done := false }}
      {{- if .A }}
      {{- $done = true }}
        hostname: a
      {{- end }}
      {{- if not $done }}
        hostname: b
      {{- end }}

- id: template-separator-in-loop
  why: No comma comes before the first iteration.
  label: model-labelled
  verdict: accept
  head:
    bindata/web.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: web
          image: web:1
          args: [{{ range $i, $arg := .Args }}{{ if $i }}, {{ end }}{{ $arg }}{{ end }}]

- id: template-mount-and-volume-apart
  why: The mount lacks its volume only where one condition holds and another does not.
  label: model-labelled
  verdict: accept
  head:
    bindata/web.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: web
          image: web:1
      {{- if .Mount }}
          volumeMounts: [{name: data, mountPath: /data}]
      {{- end }}
      {{- if .Volume }}
        volumes: [{name: data, emptyDir: {}}]
      {{- end }}

- id: template-required-field-behind-flag
  why: With the flag off, the pod has no containers.
  label: model-labelled
  verdict: reject
  rule: schema
  path: bindata/web.yaml
  line: 5
  head:
    bindata/web.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        hostPID: true
      {{- if .Full }}
        containers: [{name: web, image: web}]
      {{- end }}

- id: template-last-of-chain
  why: Each branch of a chain is checked.
  label: model-labelled
  verdict: reject
  rule: schema
  path: bindata/web.yaml
  line: 14
  head:
    bindata/web.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: web
          image: web:1
      {{- if eq .M "a" }}
        hostname: a
      {{- else if eq .M "b" }}
        hostname: b
      {{- else if eq .M "c" }}
        hostNam: c
      {{- else }}
        hostname: d
      {{- end }}

- id: template-error-in-definition
  why: A definition is checked where it is printed.
  label: model-labelled
  verdict: reject
  rule: schema
  path: bindata/web.yaml
  line: 3
  head:
    bindata/web.yaml: |
      {{- define "limits" -}}
      resources:
        limit: {cpu: 1}
      {{- end -}}
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: web
          image: web:1
          {{- include "limits" . | nindent 4 }}

- id: template-bad-default
  why: The default is printed where the value is unset.
  label: model-labelled
  verdict: reject
  rule: schema
  path: bindata/web.yaml
  line: 9
  head:
    bindata/web.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: web
          image: web:1
          imagePullPolicy: {{ .Policy | default "Allways" | quote }}

- id: template-tab-hides-no-tab
  why: The first tab stops the parser, and the second is still certain.
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: bindata/web.yaml
  line: 14
  head:
    bindata/web.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: web
          image: web:1
          args:
      {{- if .A }}
      	- a
      {{- end }}
      {{- if .B }}
      	- b
      {{- end }}

- id: template-placeholder-opens-item
  why: The unknown lines may start the item that the next line continues.
  label: model-labelled
  verdict: accept
  head:
    bindata/web.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: web
          image: web:1
          env:
      {{ .FirstVariable }}
            value: a
          - name: B

- id: template-missing-end
  why: Go rejects an if that is never closed.
  label: model-labelled
  verdict: reject
  rule: template-syntax
  path: deploy/web.yaml
  line: 5
  head:
    deploy/web.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      {{- if .A }}
      data: {a: b}

- id: template-alert-variable
  why: A template must escape the variables of an alert.
  label: model-labelled
  verdict: reject
  rule: template-syntax
  path: bindata/web.yaml
  line: 7
  head:
    bindata/web.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
        namespace: {{ .Namespace }}
      data:
        summary: '{{ $labels.node }} is down'

- id: template-alert-in-plain-bindata
  why: With no action of its own, the file is not a template.
  label: model-labelled
  verdict: accept
  head:
    bindata/web.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        summary: '{{ $labels.node }} has {{ .Value }}'

- id: template-quoted-actions-only
  why: The file parses as YAML, and its name is still unknown.
  label: model-labelled
  verdict: accept
  head:
    deploy/web.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: "{{ .Name }}"

- id: template-jinja
  why: Jinja is not read as a Go template.
  label: model-labelled
  verdict: accept
  head:
    roles/web/templates/web.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: {{ name | default('web') }}
      {% if debug %}
      data: {a: b}
      {% endif %}

- id: template-capabilities
  why: The target version serves policy/v1, so the old branch is never taken.
  label: model-labelled
  verdict: accept
  head:
    chart/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    chart/templates/web.yaml: |
      {{- if .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget" }}
      apiVersion: policy/v1
      {{- else }}
      apiVersion: policy/v1beta1
      {{- end }}
      kind: PodDisruptionBudget
      metadata:
        name: web
      spec:
      {{- if semverCompare "<1.21-0" .Capabilities.KubeVersion.Version }}
        unheardOf: 1
      {{- end }}
        minAvailable: 1

- id: template-fail-excludes
  why: Helm stops where both values are set.
  label: model-labelled
  verdict: accept
  head:
    chart/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 1.0.0
    chart/templates/web.yaml: |
      {{- if and .Values.a .Values.b }}{{ fail "choose one" }}{{ end }}
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: web
          image: web:1
      {{- if .Values.a }}
        hostname: a
      {{- end }}
      {{- if .Values.b }}
        hostname: b
      {{- end }}

- id: template-selector-under-same-condition
  why: Base and head agree for each value of the condition, although it was negated.
  label: model-labelled
  verdict: accept
  base:
    bindata/web.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
      {{- if .Tier }}
            tier: front
      {{- end }}
        template:
          metadata:
            labels: {app: web, tier: front}
          spec:
            containers:
            - {name: web, image: "{{ .Image }}"}
  head:
    bindata/web.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
      {{- if not .Tier }}
      {{- else }}
            tier: front
      {{- end }}
        template:
          metadata:
            labels: {app: web, tier: front}
          spec:
            containers:
            - {name: web, image: "{{ .Image }}"}

- id: template-selector-gains-conditional-label
  why: Where the new condition holds, the selector changes.
  label: model-labelled
  verdict: reject
  rule: immutable-field
  path: bindata/web.yaml
  line: 10
  base:
    bindata/web.yaml: |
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
            labels: {app: web, tier: front}
          spec:
            containers:
            - {name: web, image: "{{ .Image }}"}
  head:
    bindata/web.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
      {{- if .Tier }}
            tier: front
      {{- end }}
        template:
          metadata:
            labels: {app: web, tier: front}
          spec:
            containers:
            - {name: web, image: "{{ .Image }}"}

- id: placeholder-forms
  why: Each placeholder represents a value of the right type.
  label: model-labelled
  verdict: accept
  head:
    deploy/web.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: $(NAME)-web
        namespace: @NAMESPACE@
      spec:
        containers:
        - name: web
          image: web:1
        priority: ${PRIORITY:=5}
        hostPID: $HOST_PID

- id: placeholder-escaped
  why: A doubled dollar sign is printed, and no name may hold one.
  label: model-labelled
  verdict: reject
  rule: invalid-value
  path: deploy/web.yaml
  line: 4
  head:
    deploy/web.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: $${name}

- id: placeholder-sops
  why: SOPS decrypts the values and drops its own key.
  label: model-labelled
  verdict: accept
  head:
    deploy/key.sops.yaml: |
      apiVersion: v1
      kind: Secret
      metadata:
        name: key
      data:
        key: ENC[AES256_GCM,data:b25l,iv:dHdv,tag:c2l4,type:str]
      sops:
        mac: ENC[AES256_GCM,data:b25l,iv:dHdv,tag:c2l4,type:str]
        version: 3.9.0

- id: json-of-an-editor
  why: A kind alone does not make JSON with comments a manifest.
  label: model-labelled
  verdict: accept
  head:
    .vscode/tasks.json: |
      {
      	// Build.
      	"group": {"kind": "build"},
      }

- id: template-gt
  why: No number is both 1 and above 1.
  label: model-labelled
  verdict: accept
  head:
    bindata/a/a.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
      {{- if gt .N 1 }}
          tty: true
      {{- end }}
      {{- if eq .N 1 }}
          tty: false
      {{- end }}

- id: template-disjoint-bounds
  why: No number is both above 3 and below 2.
  label: model-labelled
  verdict: accept
  head:
    bindata/a/a.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
      {{- if gt .N 3 }}
          tty: true
      {{- end }}
      {{- if lt .N 2 }}
          tty: false
      {{- end }}

- id: template-implied
  why: The first condition implies the second.
  label: model-labelled
  verdict: reject
  rule: duplicate-key
  path: bindata/a/a.yaml
  line: 13
  head:
    bindata/a/a.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
      {{- if eq .M "a" }}
          tty: true
      {{- end }}
      {{- if ne .M "b" }}
          tty: false
      {{- end }}

- id: template-undefined
  why: The variable is not declared.
  label: model-labelled
  verdict: reject
  rule: template-syntax
  path: bindata/a/a.yaml
  line: 9
  head:
    bindata/a/a.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
          workingDir: {{ $a }}

- id: template-open-string
  why: The string is not closed.
  label: model-labelled
  verdict: reject
  rule: template-syntax
  path: bindata/a/a.yaml
  line: 9
  head:
    bindata/a/a.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
          workingDir: {{ default "a .A }}

- id: template-empty-default
  why: An empty default does not say that the value is left unset.
  label: model-labelled
  verdict: accept
  head:
    bindata/a/a.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: {{ .I | default "" }}

- id: template-prints-template
  why: The printed template's branches exclude each other.
  label: model-labelled
  verdict: accept
  head:
    bindata/a/a.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: {{ .N }}
      spec:
        containers:
        - name: main
          image: web:1
          {{ "{{- if .Values.a }}" }}
          tty: true
          {{ "{{- else }}" }}
          tty: false
          {{ "{{- end }}" }}

- id: template-unrelated-branch
  why: That one branch asks for a mode does not show that the others run in it.
  label: model-labelled
  verdict: reject
  at_least: warning
  at_most: warning
  rule: invalid-value
  head:
    bindata/a/a.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
      {{- if eq .M "full" }}
          tty: true
      {{- end }}
      {{- if eq .M "odd" }}
          stdin: true
      {{- end }}
      {{- if ne .M "host" }}
          volumeMounts: [{name: log, mountPath: /log}]
      {{- end }}
      {{- if eq .M "full" }}
        volumes: [{name: log, emptyDir: {}}]
      {{- end }}

- id: chart-helper
  why: The helper gives the API version that the target version serves.
  label: model-labelled
  verdict: reject
  rule: schema
  path: c/templates/a.yaml
  line: 8
  head:
    c/Chart.yaml: |
      apiVersion: v2
      name: c
      version: 1.0.0
    c/templates/a.yaml: |
      {{- if .Values.a }}
      apiVersion: {{ include "v" . }}
      kind: PodDisruptionBudget
      metadata:
        name: a
      spec:
        minAvailable: 1
        selectr: {}
      {{- end }}
    c/templates/_h.tpl: |
      {{- define "v" -}}
      {{- if .Capabilities.APIVersions.Has "policy/v1" -}}
      {{- print "policy/v1" -}}
      {{- else -}}
      policy/v1beta1
      {{- end -}}
      {{- end -}}

- id: chart-ternary
  why: The target version determines the API version.
  label: model-labelled
  verdict: reject
  rule: schema
  path: c/templates/a.yaml
  line: 7
  head:
    c/Chart.yaml: |
      apiVersion: v2
      name: c
      version: 1.0.0
    c/templates/a.yaml: |
      apiVersion: {{ ternary "policy/v1" "policy/v1beta1" (.Capabilities.APIVersions.Has "policy/v1") }}
      kind: PodDisruptionBudget
      metadata:
        name: a
      spec:
        minAvailable: 1
        selectr: {}

- id: chart-helper-as-condition
  why: The helper says that the target version serves the API version.
  label: model-labelled
  verdict: accept
  head:
    c/Chart.yaml: |
      apiVersion: v2
      name: c
      version: 1.0.0
    c/templates/a.yaml: |
      {{- if eq (include "s" .) "true" }}
      apiVersion: policy/v1
      {{- else }}
      apiVersion: policy/v1beta1
      {{- end }}
      kind: PodDisruptionBudget
      metadata:
        name: a
      spec:
        minAvailable: 1
    c/templates/_h.tpl: |
      {{- define "s" -}}
      {{- .Capabilities.APIVersions.Has "policy/v1" -}}
      {{- end -}}

- id: quoted-action-for-a-number
  verdict: reject
  rule: schema
  line: 6
  label: model-labelled
  head:
    bindata/service.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        ports:
        - port: "{{ .Port }}"

- id: quote-for-a-boolean
  verdict: reject
  rule: schema
  line: 4
  label: model-labelled
  head:
    bindata/account.yaml: |
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: web}
      automountServiceAccountToken: {{ .Mounts | quote }}

- id: quoted-placeholders-that-may-be-right
  why: A target port may be a name, a tag decides the type, and a placeholder may lose its quotes before it is filled.
  verdict: accept
  label: model-labelled
  head:
    bindata/service.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web, namespace: {{ .Namespace }}}
      spec:
        ports:
        - {name: a, port: "${PORT}", targetPort: "{{ .Target }}"}
        - name: b
          port: !!int "{{ .Port }}"

- id: continue-skips-the-rest-of-its-iteration
  why: Only one of the two values is ever printed.
  verdict: accept
  label: model-labelled
  head:
    bindata/config.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        ports:
        {{- range .Ports }}
        - port: {{ .Number }}
          {{- if .IsDatagram }}
          protocol: UDP
          {{- if true }}{{ continue }}{{ end }}
          {{- end }}
          protocol: TCP
        {{- end }}

- id: error-after-a-break
  verdict: reject
  rule: schema
  line: 9
  label: model-labelled
  head:
    bindata/config.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        ports:
        {{- range .Ports }}
        {{- if .IsLast }}{{ break }}{{ end }}
        - port: {{ .Number }}
          protocl: TCP
        {{- end }}

- id: continue-rules-out-an-empty-element
  verdict: accept
  label: model-labelled
  head:
    bindata/accounts.yaml: |
      {{- range .Accounts }}
      {{- if not .Name }}
      {{- continue }}
      {{- end }}
      ---
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        namespace: shop
        {{- if .Name }}
        name: {{ .Name }}
        {{- end }}
      {{- end }}

- id: change-under-a-new-option-that-is-off
  verdict: reject
  rule: immutable-field
  at_least: warning
  at_most: warning
  label: model-labelled
  base:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 0.1.0
    web/values.yaml: |
      {}
    web/templates/binding.yaml: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: web
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: web
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 0.1.0
    web/values.yaml: |
      namespaced: false
    web/templates/binding.yaml: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: web
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: {{ if .Values.namespaced }}Role{{ else }}ClusterRole{{ end }}
        name: web

- id: change-under-a-new-option-that-is-on
  verdict: reject
  rule: immutable-field
  label: model-labelled
  base:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 0.1.0
    web/values.yaml: |
      {}
    web/templates/binding.yaml: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: web
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: web
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 0.1.0
    web/values.yaml: |
      namespaced: true
    web/templates/binding.yaml: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: web
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: {{ if .Values.namespaced }}Role{{ else }}ClusterRole{{ end }}
        name: web

- id: change-under-an-old-option-beside-a-new-one
  verdict: reject
  rule: immutable-field
  label: model-labelled
  base:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 0.1.0
    web/values.yaml: |
      namespaced: false
    web/templates/binding.yaml: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: web
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: {{ if .Values.namespaced }}ClusterRole{{ else }}ClusterRole{{ end }}
        name: web
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 0.1.0
    web/values.yaml: |
      {namespaced: false, labelled: false}
    web/templates/binding.yaml: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: web
        {{- if .Values.labelled }}
        labels: {app: web}
        {{- end }}
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: {{ if .Values.namespaced }}Role{{ else }}ClusterRole{{ end }}
        name: web

- id: range-of-documents-with-no-separator
  verdict: reject
  rule: duplicate-key
  line: 2
  at_least: warning
  at_most: warning
  label: model-labelled
  head:
    bindata/accounts.yaml: |
      {{- range .Names }}
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: {{ . }}
      {{- end }}

- id: range-that-separates-its-later-iterations
  verdict: accept
  label: model-labelled
  head:
    bindata/accounts.yaml: |
      {{- range $index, $name := .Names }}
      {{- if $index }}
      ---
      {{- end }}
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: {{ $name }}
      {{- end }}

- id: keyword-of-another-language
  verdict: reject
  rule: template-syntax
  line: 7
  label: model-labelled
  head:
    bindata/account.yaml: |
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: web
      {{- if .A }}
        namespace: a
      {{- elif .B }}
        namespace: b
      {{- end }}

- id: has-excludes-another-value
  verdict: accept
  label: model-labelled
  head:
    bindata/account.yaml: |
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: web
      {{- if eq .Zone "a" }}
        namespace: a
      {{- end }}
      {{- if has .Zone (list "b" "c") }}
        namespace: b
      {{- end }}

- id: unknown-lines-that-start-an-item
  verdict: accept
  label: model-labelled
  head:
    bindata/pod.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers:
        {{- include "container" . | nindent 2 }}
          args: [serve]

- id: definition-that-a-library-completes
  verdict: accept
  label: model-labelled
  head:
    bindata/web.yaml: |
      {{- define "web" -}}
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {replicas: 2}
      {{- end -}}
      {{- include "library.merge" (list . "web") -}}

- id: chain-that-lists-every-platform
  verdict: accept
  label: model-labelled
  head:
    bindata/account.yaml: |
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        namespace: shop
      {{- if .AWS }}
        name: aws
      {{- else if .Azure }}
        name: azure
      {{- end }}

- id: capability-of-a-kind-that-no-version-has
  verdict: accept
  label: model-labelled
  head:
    web/Chart.yaml: |
      apiVersion: v2
      name: web
      version: 0.1.0
    web/templates/policy.yaml: |
      {{- if .Capabilities.APIVersions.Has "policy/v1/PodSecurityPolicy" }}
      apiVersion: policy/v1
      kind: PodSecurityPolicy
      metadata: {name: web}
      {{- end }}
