# Changes to CRDs, and what the packs know about operators.

- id: crd-compatibility-type
  why: A string becomes an integer.
  verdict: reject
  rule: crd-compatibility
  line: 17
  at_most: warning
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: integer}}}

- id: crd-compatibility-type-ok
  why: A number includes every integer.
  verdict: accept
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: integer}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: number}}}

- id: crd-compatibility-new-enum
  why: Any string was valid.
  verdict: reject
  rule: crd-compatibility
  line: 17
  at_most: warning
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, enum: [b]}}}

- id: crd-compatibility-enum-pattern-ok
  why: The new pattern matches every old value.
  verdict: accept
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, enum: [b, c]}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, pattern: '^[a-z]$', maxLength: 1}}}

- id: crd-compatibility-pattern
  why: Digits no longer match.
  verdict: reject
  rule: crd-compatibility
  line: 17
  at_most: warning
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, pattern: '^[a-z0-9]+$'}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, pattern: '^[a-z]+$'}}}

- id: crd-compatibility-pattern-ok
  why: The pattern is wider.
  verdict: accept
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, pattern: '^[a-z]+$'}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, pattern: '^[a-z0-9]+$'}}}

- id: crd-compatibility-format
  why: Any string was valid.
  verdict: reject
  rule: crd-compatibility
  line: 17
  at_most: warning
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, format: date-time}}}

- id: crd-compatibility-maximum
  why: The maximum is lower.
  verdict: reject
  rule: crd-compatibility
  line: 17
  at_most: warning
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: integer, maximum: 9}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: integer, maximum: 5}}}

- id: crd-compatibility-third-party-ok
  why: Flux deploys the generated CRD of another project.
  verdict: accept
  label: model-labelled
  base:
    sync.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: crds, namespace: flux-system}
      spec: {interval: 1h, prune: false, path: ./crds, sourceRef: {kind: GitRepository, name: flux-system}}
    crds/crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com, annotations: {controller-gen.kubebuilder.io/version: v0.19.0}}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: integer, maximum: 9}}}
  head:
    sync.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: crds, namespace: flux-system}
      spec: {interval: 1h, prune: false, path: ./crds, sourceRef: {kind: GitRepository, name: flux-system}}
    crds/crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com, annotations: {controller-gen.kubebuilder.io/version: v0.19.0}}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: integer, maximum: 5}}}

- id: crd-compatibility-new-limit
  why: The length had no limit.
  verdict: reject
  rule: crd-compatibility
  line: 17
  at_most: warning
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, maxLength: 5}}}

- id: crd-compatibility-limit-ok
  why: Both limits admit the same integers.
  verdict: accept
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: integer, minimum: 1}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: integer, minimum: 0, exclusiveMinimum: true}}}

- id: crd-compatibility-zero-limit-ok
  why: Every string has at least no characters.
  verdict: accept
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, minLength: 0}}}

- id: crd-compatibility-item-field
  why: A field of the list items is removed.
  verdict: reject
  rule: crd-compatibility
  line: 17
  at_most: warning
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: array, items: {type: object, properties: {a: {type: string}}}}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: array, items: {type: object}}}}

- id: crd-compatibility-preserved-ok
  why: The removed field is preserved.
  verdict: accept
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: object, properties: {a: {type: string}}}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: object, x-kubernetes-preserve-unknown-fields: true}}}

- id: crd-compatibility-map-ok
  why: The removed field is now a map entry.
  verdict: accept
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: object, properties: {a: {type: string}}}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: object, additionalProperties: {type: string}}}}

- id: crd-compatibility-pruning
  why: Undeclared fields are now pruned.
  verdict: reject
  rule: crd-compatibility
  line: 17
  at_most: warning
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: object, properties: {a: {type: string}}}}}

- id: crd-compatibility-default-ok
  why: The required field has a default.
  verdict: accept
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: object, properties: {a: {type: string}}}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: object, required: [a], properties: {a: {type: string, default: b}}}}}

- id: crd-compatibility-optional-parent-ok
  why: The required field is in a new, optional object.
  verdict: accept
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: object}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: object, properties: {a: {type: object, required: [a], properties: {a: {type: string}}}}}}}

- id: crd-compatibility-status-ok
  why: The controller rewrites the status.
  verdict: accept
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object, properties: {a: {type: string}}}
                spec: {type: object, properties: {a: {type: string}}}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string}}}

- id: described-change
  why: The description declares the field immutable.
  verdict: reject
  rule: frozen-field
  line: 4
  at_most: warning
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, description: The zone. This field is immutable.}}}
    app.yaml: |
      apiVersion: example.com/v1
      kind: Depot
      metadata: {name: main}
      spec: {a: b}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, description: The zone. This field is immutable.}}}
    app.yaml: |
      apiVersion: example.com/v1
      kind: Depot
      metadata: {name: main}
      spec: {a: c}

- id: described-added-ok
  why: The field may be immutable only once it is set.
  verdict: accept
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, description: The zone. This field is immutable.}}}
    app.yaml: |
      apiVersion: example.com/v1
      kind: Depot
      metadata: {name: main}
      spec: {}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, description: The zone. This field is immutable.}}}
    app.yaml: |
      apiVersion: example.com/v1
      kind: Depot
      metadata: {name: main}
      spec: {a: c}

- id: described-added
  why: A leading "Immutable." also forbids adding the field.
  verdict: reject
  rule: frozen-field
  at_most: warning
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, description: Immutable. The zone.}}}
    app.yaml: |
      apiVersion: example.com/v1
      kind: Depot
      metadata: {name: main}
      spec: {}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, description: Immutable. The zone.}}}
    app.yaml: |
      apiVersion: example.com/v1
      kind: Depot
      metadata: {name: main}
      spec: {a: c}

- id: described-conditional-ok
  why: The description states a condition.
  verdict: accept
  label: model-labelled
  base:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, description: This field is immutable while the depot runs.}}}
    app.yaml: |
      apiVersion: example.com/v1
      kind: Depot
      metadata: {name: main}
      spec: {a: b}
  head:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: depots.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Depot, plural: depots}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object}
                spec: {type: object, properties: {a: {type: string, description: This field is immutable while the depot runs.}}}
    app.yaml: |
      apiVersion: example.com/v1
      kind: Depot
      metadata: {name: main}
      spec: {a: c}

- id: cnpg-units-ok
  why: The size is the same.
  verdict: accept
  label: model-labelled
  base:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}}
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1024Mi}}

- id: cnpg-template
  why: The claim template shrinks.
  verdict: reject
  rule: frozen-field
  label: model-labelled
  base:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {pvcTemplate: {resources: {requests: {storage: 2Gi}}}}}
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {pvcTemplate: {resources: {requests: {storage: 1Gi}}}}}

- id: cnpg-wal-size
  why: The WAL volume shrinks.
  verdict: reject
  rule: frozen-field
  label: model-labelled
  base:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, walStorage: {size: 2Gi}}
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, walStorage: {size: 1Gi}}

- id: cnpg-wal-removed
  why: The WAL volume is removed.
  verdict: reject
  rule: frozen-field
  label: model-labelled
  base:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, walStorage: {size: 2Gi}}
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}}

- id: cnpg-wal-added-ok
  why: A WAL volume may be added.
  verdict: accept
  label: model-labelled
  base:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}}
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, walStorage: {size: 2Gi}}

- id: cnpg-tablespace-removed
  why: A tablespace is removed.
  verdict: reject
  rule: frozen-field
  label: model-labelled
  base:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, tablespaces: [{name: a, storage: {size: 1Gi}}]}
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}}

- id: cnpg-tablespace-size
  why: A tablespace shrinks.
  verdict: reject
  rule: frozen-field
  label: model-labelled
  base:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, tablespaces: [{name: a, storage: {size: 2Gi}}]}
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, tablespaces: [{name: a, storage: {size: 1Gi}}]}

- id: cnpg-uid
  why: The UID differs from its default.
  verdict: reject
  rule: frozen-field
  label: model-labelled
  base:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}}
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, postgresUID: 999}

- id: cnpg-gid
  why: The GID changes.
  verdict: reject
  rule: frozen-field
  label: model-labelled
  base:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, postgresGID: 102}
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, postgresGID: 999}

- id: cnpg-uid-default-ok
  why: The default is written out.
  verdict: accept
  label: model-labelled
  base:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}}
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, postgresUID: 26}

- id: cnpg-downgrade
  why: The major version decreases.
  verdict: reject
  rule: frozen-field
  at_most: warning
  label: model-labelled
  base:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, imageName: "r.example.com:5000/pg:17.2"}
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, imageName: "r.example.com:5000/pg:16.4@sha256:99"}

- id: cnpg-minor-downgrade-ok
  why: Only the minor version decreases.
  verdict: accept
  label: model-labelled
  base:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, imageName: "pg:17.2"}
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, imageName: "pg:17.1"}

- id: cnpg-catalog-downgrade
  why: The major version decreases.
  verdict: reject
  rule: frozen-field
  at_most: warning
  label: model-labelled
  base:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, imageCatalogRef: {major: 17}}
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, imageCatalogRef: {major: 16}}

- id: cnpg-max-sync
  why: There are only two replicas.
  verdict: reject
  rule: invalid-value
  label: model-labelled
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, maxSyncReplicas: 3}

- id: cnpg-min-sync
  why: The minimum exceeds the maximum.
  verdict: reject
  rule: invalid-value
  label: model-labelled
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, minSyncReplicas: 2, maxSyncReplicas: 1}

- id: cnpg-bootstrap
  why: There are two bootstrap methods.
  verdict: reject
  rule: invalid-value
  label: model-labelled
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, bootstrap: {initdb: {}, recovery: {source: a}}}

- id: cnpg-bootstrap-null-ok
  why: A null method is absent.
  verdict: accept
  label: model-labelled
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 1Gi}, bootstrap: {initdb: null, recovery: {source: a}}}

- id: cnpg-name
  why: The name has 51 characters.
  verdict: reject
  rule: invalid-value
  label: model-labelled
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders-of-the-european-warehouses-and-their-archive}
      spec: {instances: 3, storage: {size: 1Gi}}

- id: cnpg-disabled-ok
  why: An annotation disables the webhook.
  verdict: accept
  label: model-labelled
  base:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, storage: {size: 2Gi}}
  head:
    app.yaml: |
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders, annotations: {cnpg.io/validation: disabled}}
      spec: {instances: 3, storage: {size: 1Gi}}

- id: xrd-claim-ok
  why: Crossplane adds fields to a claim, and supplies the types of the root and of `spec`.
  verdict: accept
  label: model-labelled
  head:
    xrd.yaml: |
      apiVersion: apiextensions.crossplane.io/v1
      kind: CompositeResourceDefinition
      metadata: {name: xbuckets.example.com}
      spec:
        group: example.com
        names: {kind: XBucket, plural: xbuckets}
        claimNames: {kind: Bucket, plural: buckets}
        versions:
        - name: v1
          served: true
          referenceable: true
          schema:
            openAPIV3Schema:
              properties:
                spec:
                  properties: {size: {type: integer}}
    app.yaml: |
      apiVersion: example.com/v1
      kind: Bucket
      metadata: {name: logs}
      spec: {size: 1, compositionRef: {name: a}}

- id: xrd-claim-type
  why: The claim has the schema of the XRD.
  verdict: reject
  rule: schema
  path: app.yaml
  label: model-labelled
  head:
    xrd.yaml: |
      apiVersion: apiextensions.crossplane.io/v1
      kind: CompositeResourceDefinition
      metadata: {name: xbuckets.example.com}
      spec:
        group: example.com
        names: {kind: XBucket, plural: xbuckets}
        claimNames: {kind: Bucket, plural: buckets}
        versions:
        - name: v1
          served: true
          referenceable: true
          schema:
            openAPIV3Schema:
              properties:
                spec:
                  properties: {size: {type: integer}}
    app.yaml: |
      apiVersion: example.com/v1
      kind: Bucket
      metadata: {name: logs}
      spec: {size: big}

- id: xrd-legacy-field
  why: In v2, the field is under `spec.crossplane`.
  verdict: reject
  rule: schema
  path: app.yaml
  label: model-labelled
  head:
    xrd.yaml: |
      apiVersion: apiextensions.crossplane.io/v2
      kind: CompositeResourceDefinition
      metadata: {name: xbuckets.example.com}
      spec:
        group: example.com
        names: {kind: XBucket, plural: xbuckets}
        versions:
        - name: v1
          served: true
          referenceable: true
          schema:
            openAPIV3Schema:
              properties:
                spec:
                  properties: {size: {type: integer}}
    app.yaml: |
      apiVersion: example.com/v1
      kind: XBucket
      metadata: {name: logs}
      spec: {compositionRef: {name: a}}

- id: xrd-not-structural
  why: The generated CRD has a field without a type.
  verdict: reject
  rule: invalid-value
  line: 16
  label: model-labelled
  head:
    xrd.yaml: |
      apiVersion: apiextensions.crossplane.io/v1
      kind: CompositeResourceDefinition
      metadata: {name: xbuckets.example.com}
      spec:
        group: example.com
        names: {kind: XBucket, plural: xbuckets}
        claimNames: {kind: Bucket, plural: buckets}
        versions:
        - name: v1
          served: true
          referenceable: true
          schema:
            openAPIV3Schema:
              properties:
                spec:
                  properties: {size: {description: The size.}}

- id: xrd-field-removed
  why: The generated CRD loses a field.
  verdict: reject
  rule: crd-compatibility
  at_most: warning
  label: model-labelled
  base:
    xrd.yaml: |
      apiVersion: apiextensions.crossplane.io/v1
      kind: CompositeResourceDefinition
      metadata: {name: xbuckets.example.com}
      spec:
        group: example.com
        names: {kind: XBucket, plural: xbuckets}
        claimNames: {kind: Bucket, plural: buckets}
        versions:
        - name: v1
          served: true
          referenceable: true
          schema:
            openAPIV3Schema:
              properties:
                spec:
                  properties: {size: {type: integer}}
  head:
    xrd.yaml: |
      apiVersion: apiextensions.crossplane.io/v1
      kind: CompositeResourceDefinition
      metadata: {name: xbuckets.example.com}
      spec:
        group: example.com
        names: {kind: XBucket, plural: xbuckets}
        claimNames: {kind: Bucket, plural: buckets}
        versions:
        - name: v1
          served: true
          referenceable: true
          schema:
            openAPIV3Schema:
              properties:
                spec:
                  properties: {zone: {type: string}}

- id: startup-network-plugin
  why: A DaemonSet tolerates `not-ready` by default only with `NoExecute`.
  verdict: reject
  rule: missing-toleration
  line: 9
  at_most: warning
  label: model-labelled
  head:
    app.yaml: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: agent}
      spec:
        selector: {matchLabels: {app: agent}}
        template:
          metadata: {labels: {app: agent}}
          spec:
            tolerations: []
            containers: [{name: main, image: "registry.example.com/calico/node:v3", args: []}]

- id: startup-network-plugin-ok
  why: It tolerates every `NoSchedule` taint.
  verdict: accept
  label: model-labelled
  head:
    app.yaml: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: agent}
      spec:
        selector: {matchLabels: {app: agent}}
        template:
          metadata: {labels: {app: agent}}
          spec:
            tolerations: [{operator: Exists, effect: NoSchedule}]
            containers: [{name: main, image: "registry.example.com/calico/node:v3", args: []}]

- id: startup-value
  why: The taint has the value `true`.
  verdict: reject
  rule: missing-toleration
  line: 9
  at_most: warning
  label: model-labelled
  head:
    app.yaml: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: agent}
      spec:
        selector: {matchLabels: {app: agent}}
        template:
          metadata: {labels: {app: agent}}
          spec:
            tolerations: [{key: node.cloudprovider.kubernetes.io/uninitialized}]
            containers: [{name: main, image: "registry.example.com:5000/example-cloud-controller-manager:v1", args: []}]

- id: startup-hosted-ok
  why: It manages another cluster.
  verdict: accept
  label: model-labelled
  head:
    app.yaml: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: agent}
      spec:
        selector: {matchLabels: {app: agent}}
        template:
          metadata: {labels: {app: agent}}
          spec:
            tolerations: []
            containers: [{name: main, image: "registry.example.com:5000/example-cloud-controller-manager:v1", args: [--kubeconfig=/etc/guest/config]}]

- id: misspelled-toleration-with-wildcard
  why: A toleration without a key matches the taint, so the pod is scheduled despite the typo.
  verdict: reject
  rule: toleration-mismatch
  at_most: warning
  label: model-labelled
  head:
    app.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        tolerations:
        - {key: node-role.kubernetes.io/control-plan, effect: NoSchedule}
        - {operator: Exists, effect: NoSchedule}
        containers: [{name: main, image: registry.example.com/web:1}]
