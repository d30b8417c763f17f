# What the expressions of an admission policy may use and return.

- id: expression-params-without-kind
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: p}
      spec:
        matchConstraints:
          resourceRules:
          - apiGroups: [example.com]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [widgets]
        validations: [{expression: params.a == 1}]

- id: expression-params
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: p}
      spec:
        matchConstraints:
          resourceRules:
          - apiGroups: [example.com]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [widgets]
        paramKind: {apiVersion: v1, kind: ConfigMap}
        matchConditions: [{name: a, expression: params.a == 1}]
        validations: [{expression: params.a == 1}]

- id: expression-variable-undefined
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: p}
      spec:
        matchConstraints:
          resourceRules:
          - apiGroups: [example.com]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [widgets]
        validations: [{expression: variables.a == 1}]

- id: expression-variable-later
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: p}
      spec:
        matchConstraints:
          resourceRules:
          - apiGroups: [example.com]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [widgets]
        variables: [{name: a, expression: variables.b}, {name: b, expression: '1'}]
        validations: [{expression: 'true'}]

- id: expression-variable-earlier
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: p}
      spec:
        matchConstraints:
          resourceRules:
          - apiGroups: [example.com]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [widgets]
        variables: [{name: a, expression: 'true'}, {name: b, expression: variables.a}]
        validations: [{expression: variables.b}]

- id: expression-authorizer-in-message
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: p}
      spec:
        matchConstraints:
          resourceRules:
          - apiGroups: [example.com]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [widgets]
        validations: [{expression: 'true', messageExpression: "authorizer.path('/').check('get').reason()"}]

- id: expression-number
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: p}
      spec:
        matchConstraints:
          resourceRules:
          - apiGroups: [example.com]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [widgets]
        validations: [{expression: '1'}]

- id: expression-untyped
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: p}
      spec:
        matchConstraints:
          resourceRules:
          - apiGroups: [example.com]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [widgets]
        validations: [{expression: object.spec.paused}]

- id: expression-converted
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: p}
      spec:
        matchConstraints:
          resourceRules:
          - apiGroups: [example.com]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [widgets]
        validations: [{expression: bool(object.spec.paused), messageExpression: "'a' + object.kind"}]

- id: expression-untyped-message
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: p}
      spec:
        matchConstraints:
          resourceRules:
          - apiGroups: [example.com]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [widgets]
        validations: [{expression: 'true', messageExpression: object.kind}]

- id: expression-untyped-annotation
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: p}
      spec:
        matchConstraints:
          resourceRules:
          - apiGroups: [example.com]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [widgets]
        auditAnnotations: [{key: a, valueExpression: object.kind}]

- id: expression-null-annotation
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: p}
      spec:
        matchConstraints:
          resourceRules:
          - apiGroups: [example.com]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [widgets]
        auditAnnotations: [{key: a, valueExpression: 'null'}]

- id: expression-request-field
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: p}
      spec:
        matchConstraints:
          resourceRules:
          - apiGroups: [example.com]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [widgets]
        validations: [{expression: "request.user == 'a'"}]

- id: expression-request-shadowed
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    policy.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: p}
      spec:
        matchConstraints:
          resourceRules:
          - apiGroups: [example.com]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [widgets]
        validations: [{expression: "request.namespace == 'a' && object.requests.all(request, request.count > 0)"}]
