# ValidatingAdmissionPolicies. The server was given `others.yaml`, the base, and then the policy, with a binding
# that denies where the configuration names the policy and the case has none. The label is its result for `app.yaml`.

- id: policy-false
  why: Seven replicas are more than five.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 9
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: &configuration |
      policies: [policy.yaml]
    policy.yaml: &few-replicas |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: object.spec.replicas <= 5
    app.yaml: &web |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        namespace: shop
        labels:
          team: sales
      spec:
        replicas: 7
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            hostNetwork: false
            containers:
            - name: main
              image: example.com/web:1
              resources:
                limits: {cpu: 0.5, memory: 1024Mi}
            - name: proxy
              image: proxy:latest
              args:
              - --port=80
              - --insecure

- id: policy-true
  why: Seven replicas are fewer than ten.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: object.spec.replicas <= 10
    app.yaml: *web

- id: policy-loop
  why: The second container has the tag.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 21
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: object.spec.template.spec.containers.all(c, !c.image.endsWith(':latest'))
    app.yaml: *web

- id: policy-nested-loop
  why: One argument is the forbidden one.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 24
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: >-
            !object.spec.template.spec.containers.exists(c, has(c.args) && c.args.exists(a, a == '--insecure'))
    app.yaml: *web

- id: policy-filter
  why: The filter keeps the second container.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 20
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: size(object.spec.template.spec.containers.filter(c, !has(c.resources.limits))) == 0
    app.yaml: *web

- id: policy-absent-field
  why: A field that is absent is reported at its parent.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 20
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: object.spec.template.spec.containers.all(c, c.name == 'main' || has(c.securityContext))
    app.yaml: *web

- id: policy-absent-label
  why: The label is not there.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 6
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: "'owner' in object.metadata.labels"
    app.yaml: *web

- id: policy-variables
  why: A variable may use an earlier one.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 21
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        variables:
        - {name: pod, expression: object.spec.template.spec}
        - {name: trusted, expression: "variables.pod.containers.all(c, c.image.startsWith('example.com/'))"}
        validations:
        - expression: variables.trusted
    app.yaml: *web

- id: policy-variable-unused
  why: A variable that would fail is never read.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        variables: [{name: broken, expression: object.spec.absent}]
        validations:
        - expression: object.spec.replicas > 0 || variables.broken
    app.yaml: *web

- id: policy-broken-message
  why: A message that cannot be computed does not change the result.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 9
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: object.spec.replicas <= 5
          messageExpression: string(object.spec.absent)
    app.yaml: *web

- id: policy-defaults
  why: The server fills in these fields first.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: object.spec.strategy.type == 'RollingUpdate' && object.spec.revisionHistoryLimit == 10
        - expression: object.spec.template.spec.containers.map(c, c.imagePullPolicy) == ['IfNotPresent', 'Always']
        - expression: object.spec.template.spec.containers.all(c, has(c.resources))
    app.yaml: *web

- id: policy-default-rejected
  why: The default breaks the rule.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 8
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: object.spec.revisionHistoryLimit <= 3
    app.yaml: *web

- id: policy-zero-value
  why: Go drops a plain `false`, so the field is absent.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: "!has(object.spec.template.spec.hostNetwork)"
    app.yaml: *web

- id: policy-zero-value-read
  why: Reading the dropped field fails, and the policy fails closed.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 13
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: object.spec.template.spec.hostNetwork == false
    app.yaml: *web

- id: policy-quantities
  why: Quantities arrive as strings in their canonical form.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: "object.spec.template.spec.containers[0].resources.limits == {'cpu': '500m', 'memory': '1Gi'}"
    app.yaml: *web

- id: policy-quantity-library
  why: 1024Mi is more than 512Mi.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 19
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: quantity(object.spec.template.spec.containers[0].resources.limits.memory).isLessThan(quantity('512Mi'))
    app.yaml: *web

- id: policy-optional
  why: An optional field falls back.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: object.spec.?paused.orValue(false) == false
    app.yaml: *web

- id: policy-server-metadata
  why: The server gives every object these.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: has(object.metadata.uid) && has(object.metadata.creationTimestamp) && has(object.status)
    app.yaml: *web

- id: policy-pod-additions
  why: Admission plugins give a Pod tolerations and a token volume.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods]}]
        validations:
        - expression: size(object.spec.tolerations) == 2 && object.spec.serviceAccountName == 'default'
        - expression: object.spec.volumes.all(v, !has(v.hostPath)) && size(object.spec.containers[0].volumeMounts) == 1
    app.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: job, namespace: shop}
      spec:
        containers: [{name: main, image: job:1}]

- id: policy-pod-volume
  why: The Pod has a host path beside its token.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 8
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods]}]
        validations:
        - expression: object.spec.volumes.all(v, !has(v.hostPath))
    app.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: job, namespace: shop}
      spec:
        containers: [{name: main, image: job:1}]
        volumes:
        - name: root
          hostPath: {path: /}

- id: policy-service-address
  why: A Service has its address before admission.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
        validations:
        - expression: object.spec.clusterIP != 'None' && object.spec.ports[0].targetPort == 80
    app.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web, namespace: shop}
      spec: {ports: [{port: 80}]}

- id: policy-string-data
  why: "`stringData` arrives as `data`."
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [secrets]}]
        validations:
        - expression: "!has(object.stringData) && object.data.word == 'aGk='"
    app.yaml: |
      apiVersion: v1
      kind: Secret
      metadata: {name: web, namespace: shop}
      stringData: {word: hi}

- id: policy-failure-ignored
  why: The expression fails, and the policy ignores failures.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        failurePolicy: Ignore
        validations:
        - expression: object.spec.absent == 1
    app.yaml: *web

- id: policy-failure-ignored-false
  why: "`Ignore` does not apply to a plain `false`."
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 9
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        failurePolicy: Ignore
        validations:
        - expression: object.spec.replicas <= 5
    app.yaml: *web

- id: policy-other-resource
  why: The policy is for StatefulSets.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [statefulsets]}]
        validations:
        - expression: object.spec.replicas <= 5
    app.yaml: *web

- id: policy-subresource
  why: The policy is for the scale subresource.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments/scale]}]
        validations:
        - expression: object.spec.replicas <= 5
    app.yaml: *web

- id: policy-wildcards
  why: Wildcards match any group and resource.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 4
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["*"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: ["*"]}]
        validations:
        - expression: object.metadata.name != 'web'
    app.yaml: *web

- id: policy-other-scope
  why: The policy is for cluster-scoped objects.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["*"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: ["*"], scope: Cluster}]
        validations:
        - expression: object.metadata.name != 'web'
    app.yaml: *web

- id: policy-other-name
  why: The policy is for another Deployment.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments], resourceNames: [api]}]
        validations:
        - expression: object.spec.replicas <= 5
    app.yaml: *web

- id: policy-excluded
  why: An exclusion wins.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
          excludeResourceRules:
          - {apiGroups: [apps], apiVersions: [v1], operations: ["*"], resources: ["*"], resourceNames: [web]}
        validations:
        - expression: object.spec.replicas <= 5
    app.yaml: *web

- id: policy-object-selected
  why: The label selects it.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 9
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: &for-sales |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
          objectSelector: {matchLabels: {team: sales}}
        validations:
        - expression: object.spec.replicas <= 5
    app.yaml: *web

- id: policy-object-not-selected
  why: The label has another value.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: *for-sales
    app.yaml: &web-of-ops |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        namespace: shop
        labels:
          team: ops
      spec:
        replicas: 7
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            hostNetwork: false
            containers:
            - name: main
              image: example.com/web:1
              resources:
                limits: {cpu: 0.5, memory: 1024Mi}
            - name: proxy
              image: proxy:latest
              args:
              - --port=80
              - --insecure

- id: policy-old-object-selected
  why: The stored labels select it too.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 9
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: *for-sales
    app.yaml: *web-of-ops
  base:
    app.yaml: *web

- id: policy-namespace-selected
  why: The Namespace in the repository has the label.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 9
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: &for-live |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
          namespaceSelector: {matchLabels: {stage: live}}
        validations:
        - expression: object.spec.replicas <= 5
    others.yaml: &live |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: shop
        labels: {stage: live}
    app.yaml: *web

- id: policy-namespace-not-selected
  why: The Namespace in the repository lacks the label.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: *for-live
    others.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: shop
        labels: {stage: test}
    app.yaml: *web

- id: policy-namespace-by-name
  why: Every Namespace has its name as a label.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 9
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
          namespaceSelector:
            matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}]
        validations:
        - expression: object.spec.replicas <= 5
    app.yaml: *web

- id: policy-namespace-selector-on-cluster-kind
  why: A namespace selector never leaves a cluster-scoped object out.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 7
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["rbac.authorization.k8s.io"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [clusterroles]}]
          namespaceSelector: {matchLabels: {stage: live}}
        validations:
        - expression: object.rules.all(r, !('*' in r.verbs))
    app.yaml: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: all}
      rules:
      - apiGroups: [""]
        resources: [pods]
        verbs: ["*"]

- id: policy-namespace-selects-itself
  why: A Namespace is selected by its own labels.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [namespaces]}]
          namespaceSelector: {matchLabels: {stage: live}}
        validations:
        - expression: "false"
    app.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: trial
        labels: {stage: test}

- id: policy-namespace-object
  why: The team differs from that of the Namespace.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 7
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: object.metadata.labels.team == namespaceObject.metadata.labels.team
    others.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: shop
        labels: {team: ops}
    app.yaml: *web

- id: policy-namespace-object-null
  why: A cluster-scoped object has no namespace.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["rbac.authorization.k8s.io"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [clusterroles]}]
        validations:
        - expression: namespaceObject == null && !has(object.metadata.namespace)
    app.yaml: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: all, namespace: shop}
      rules:
      - apiGroups: [""]
        resources: [pods]
        verbs: ["*"]

- id: policy-condition-true
  why: The condition holds.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 9
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        matchConditions:
        - {name: c1, expression: "request.namespace == 'shop'"}
        validations:
        - expression: object.spec.replicas <= 5
    app.yaml: *web

- id: policy-condition-false
  why: A false condition wins over one that fails.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        matchConditions:
        - {name: c1, expression: "object.spec.absent == 1"}
        - {name: c2, expression: "object.metadata.name == 'api'"}
        validations:
        - expression: object.spec.replicas <= 5
    app.yaml: *web

- id: policy-condition-fails
  why: A condition that fails rejects the object.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 6
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        matchConditions:
        - {name: c1, expression: "object.metadata.labels.owner == 'ops'"}
        validations:
        - expression: object.spec.replicas <= 5
    app.yaml: *web

- id: policy-condition-fails-ignored
  why: Under `Ignore`, a condition that fails skips the policy.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        failurePolicy: Ignore
        matchConditions:
        - {name: c1, expression: "object.metadata.labels.owner == 'ops'"}
        validations:
        - expression: object.spec.replicas <= 5
    app.yaml: *web

- id: policy-condition-has-no-namespace
  why: Conditions are given no namespace.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 9
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        matchConditions:
        - {name: c1, expression: "namespaceObject == null"}
        validations:
        - expression: object.spec.replicas <= 5
    others.yaml: *live
    app.yaml: *web

- id: policy-request
  why: The request describes the object.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: request.operation == 'CREATE' && oldObject == null && request.name == 'web'
        - expression: request.kind.kind == 'Deployment' && request.resource.resource == 'deployments'
        - expression: request.resource.group == 'apps' && !has(request.subResource)
    app.yaml: *web

- id: policy-user
  why: Who applies it is not known offline.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: request.userInfo.username == 'admin'
    app.yaml: *web

- id: policy-old-object-changed
  why: The label may not change.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 7
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: &same-team |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: oldObject == null || object.metadata.labels.team == oldObject.metadata.labels.team
    app.yaml: *web-of-ops
  base:
    app.yaml: *web

- id: policy-old-object-kept
  why: Another field changes.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: *same-team
    app.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        namespace: shop
        labels:
          team: sales
      spec:
        replicas: 8
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            hostNetwork: false
            containers:
            - name: main
              image: example.com/web:1
              resources:
                limits: {cpu: 0.5, memory: 1024Mi}
            - name: proxy
              image: proxy:latest
              args:
              - --port=80
              - --insecure
  base:
    app.yaml: *web

- id: policy-old-object-defaults
  why: The stored object has its defaults too.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [UPDATE], resources: [deployments]}]
        validations:
        - expression: object.spec.strategy == oldObject.spec.strategy
    app.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        namespace: shop
        labels:
          team: sales
      spec:
        strategy: {type: RollingUpdate}
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            hostNetwork: false
            containers:
            - name: main
              image: example.com/web:1
              resources:
                limits: {cpu: 0.5, memory: 1024Mi}
            - name: proxy
              image: proxy:latest
              args:
              - --port=80
              - --insecure
  base:
    app.yaml: *web

- id: policy-create-only
  why: The object exists already.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
        validations:
        - expression: object.spec.replicas <= 5
    app.yaml: *web-of-ops
  base:
    app.yaml: *web

- id: policy-update-only
  why: The object is new.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [UPDATE], resources: [deployments]}]
        validations:
        - expression: object.spec.replicas <= 5
    app.yaml: *web

- id: policy-parameter-by-name
  why: The parameter allows five.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 9
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: &with-parameter |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        paramKind: {apiVersion: v1, kind: ConfigMap}
        validations:
        - expression: params == null || object.spec.replicas <= int(params.data.most)
    binding.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: house-rule}
      spec:
        policyName: house-rule
        validationActions: [Deny]
        paramRef: {name: limits, namespace: default, parameterNotFoundAction: Deny}
    others.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: limits, namespace: default}
      data: {most: "5"}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: limits, namespace: shop}
      data: {most: "9"}
    app.yaml: *web

- id: policy-parameter-of-the-namespace
  why: Without a namespace, the object's own is searched.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: *with-parameter
    binding.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: house-rule}
      spec:
        policyName: house-rule
        validationActions: [Deny]
        paramRef: {name: limits, parameterNotFoundAction: Deny}
    others.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: limits, namespace: default}
      data: {most: "5"}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: limits, namespace: shop}
      data: {most: "9"}
    app.yaml: *web

- id: policy-parameters-by-selector
  why: Each selected parameter must allow it.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 9
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: *with-parameter
    binding.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: house-rule}
      spec:
        policyName: house-rule
        validationActions: [Deny]
        paramRef: {selector: {matchLabels: {use: limits}}, parameterNotFoundAction: Deny}
    others.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: loose, namespace: shop, labels: {use: limits}}
      data: {most: "9"}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: tight, namespace: shop, labels: {use: limits}}
      data: {most: "5"}
    app.yaml: *web

- id: policy-parameter-not-selected
  why: The stricter parameter is not selected.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: *with-parameter
    binding.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: house-rule}
      spec:
        policyName: house-rule
        validationActions: [Deny]
        paramRef: {selector: {matchLabels: {use: limits}}, parameterNotFoundAction: Deny}
    others.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: loose, namespace: shop, labels: {use: limits}}
      data: {most: "9"}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: tight, namespace: shop}
      data: {most: "5"}
    app.yaml: *web

- id: policy-parameter-not-given
  why: A binding with no reference leaves `params` null.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: *with-parameter
    binding.yaml: &binding |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: house-rule}
      spec:
        policyName: house-rule
        validationActions: [Deny]
    app.yaml: *web

- id: policy-binding-narrows
  why: The binding is for another team.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: *few-replicas
    binding.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: house-rule}
      spec:
        policyName: house-rule
        validationActions: [Deny]
        matchResources: {objectSelector: {matchLabels: {team: ops}}}
    app.yaml: *web

- id: policy-binding-warns
  why: The binding only warns.
  verdict: reject
  at_most: warning
  rule: house-rule
  path: app.yaml
  line: 9
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: *few-replicas
    binding.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: house-rule}
      spec:
        policyName: house-rule
        validationActions: [Warn]
    app.yaml: *web

- id: policy-deployed
  why: The repository deploys the policy, perhaps to another cluster.
  verdict: reject
  at_most: warning
  rule: house-rule
  path: app.yaml
  line: 9
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: *few-replicas
    binding.yaml: *binding
    app.yaml: *web

- id: policy-deployed-unbound
  why: A deployed policy with no binding does nothing.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: *few-replicas
    app.yaml: *web

- id: policy-policies-exempt
  why: Admission policies do not apply to policies.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["admissionregistration.k8s.io"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [validatingadmissionpolicies]}]
        validations:
        - expression: "false"
    app.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: other-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
        validations:
        - expression: "true"

- id: policy-custom-defaults
  why: The CRD gives the default, and a date stays a string.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["example.com"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [octopi]}]
        validations:
        - expression: object.spec.arms == 8 && object.spec.born == '2020-01-01'
    others.yaml: &crd |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: octopi.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Octopus, plural: octopi}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    arms: {type: integer, default: 8}
                    born: {type: string, format: date}
    app.yaml: &octopus |
      apiVersion: example.com/v1
      kind: Octopus
      metadata: {name: otto, namespace: shop}
      spec:
        born: "2020-01-01"

- id: policy-custom-plural
  why: The CRD gives the name of the resource.
  verdict: reject
  rule: house-rule
  path: app.yaml
  line: 4
  label: kube-apiserver v1.34.3
  head:
    .kubevet.yaml: *configuration
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: house-rule}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: ["example.com"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [octopi]}]
        validations:
        - expression: has(object.spec.born) && object.spec.arms < 8
    others.yaml: *crd
    app.yaml: *octopus
