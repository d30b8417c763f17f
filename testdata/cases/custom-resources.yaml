# Custom resources, created and changed. The bases of `ratchet` were stored under a looser CRD.

- id: custom-fields-unknown
  verdict: reject
  rule: schema
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &fields |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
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
                    size: {type: integer}
                    ratio: {type: number}
                    note: {type: string, nullable: true}
                    port: {x-kubernetes-int-or-string: true}
                    free:
                      type: object
                      properties: {known: {type: object, properties: {a: {type: integer}}}}
                      x-kubernetes-preserve-unknown-fields: true
                    any: {x-kubernetes-preserve-unknown-fields: true}
                    tags: {type: array, items: {type: string}}
                    labels: {type: object, additionalProperties: {type: string}}
                    open: {type: object, additionalProperties: true}
                    bare: {type: object}
                    small: {type: integer, format: int32}
                    single: {type: number, format: float}
                    lists: {type: array, items: {type: object}, x-kubernetes-preserve-unknown-fields: true}
                    step: {type: number, multipleOf: 0.1}
                    mode: {type: string, nullable: true, enum: [a]}
                    pick:
                      type: object
                      properties: {a: {type: integer}, b: {type: integer}}
                      nullable: true
                      oneOf: [{required: [a]}, {required: [b]}]
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {sise: 1}

- id: custom-fields-unknown-null
  verdict: reject
  rule: schema
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {sise: null}

- id: custom-fields-preserved
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {free: {a: {b: 1}}, any: [1, {a: b}]}

- id: custom-fields-unknown-below-preserved
  verdict: reject
  rule: schema
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {free: {known: {b: 1}}}

- id: custom-fields-unknown-in-bare
  verdict: reject
  rule: schema
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {bare: {a: 1}}

- id: custom-fields-any-value
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {open: {a: 1, b: [1]}}

- id: custom-fields-map-in-any-value
  verdict: reject
  rule: schema
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {open: {a: {b: 1}}}

- id: custom-fields-preserved-items
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {lists: [{a: 1}]}

- id: custom-fields-null-pruned
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {size: null, note: null, labels: {a: null}}

- id: custom-fields-null-item
  verdict: reject
  rule: schema
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {tags: [null]}

- id: custom-fields-null-outside-enum
  verdict: reject
  rule: schema
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {mode: null}

- id: custom-fields-null-alternative
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {pick: null}

- id: custom-fields-fraction
  verdict: reject
  rule: schema
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {size: 1.5}

- id: custom-fields-whole-number
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {ratio: 1, port: http}

- id: custom-fields-boolean-port
  verdict: reject
  rule: schema
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {port: true}

- id: custom-fields-past-int32
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {small: 3000000000}

- id: custom-fields-past-float
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {single: 1.0e+39}

- id: custom-fields-multiple
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {step: 0.3}

- id: custom-fields-not-multiple
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *fields
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {step: 0.35}

- id: custom-defaults-within-default
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &defaults |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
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
                    limits:
                      type: object
                      properties:
                        cpu: {type: object, properties: {most: {type: integer, default: 4}}, default: {}}
                      default: {}
                    cpu: {type: integer}
                    name: {type: string}
                    mode: {type: string, default: a}
                  required: [name, mode]
                  x-kubernetes-validations:
                  - rule: self.cpu <= self.limits.cpu.most
                    messageExpression: "'at most %d'.format([self.limits.cpu.most])"
                    fieldPath: .cpu
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {name: a, cpu: 4}

- id: custom-defaults-past-default
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *defaults
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {name: a, cpu: 5}

- id: custom-defaults-null-takes-default
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *defaults
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {name: a, cpu: 4, mode: null, limits: null}

- id: custom-defaults-null-required
  verdict: reject
  rule: schema
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *defaults
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {name: null, cpu: 1}

- id: custom-defaults-no-such-key
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *defaults
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {name: a}

- id: custom-embedded-whole
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &embedded |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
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
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-preserve-unknown-fields: true
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {x: 1}}

- id: custom-embedded-nameless
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *embedded
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {apiVersion: v1, kind: Pod}

- id: custom-embedded-no-kind
  verdict: reject
  rule: schema
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *embedded
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {apiVersion: v1}

- id: custom-embedded-bad-version
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *embedded
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {apiVersion: a/b/c, kind: Pod}

- id: custom-embedded-bad-kind
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *embedded
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {apiVersion: v1, kind: My Pod}

- id: custom-embedded-unknown-metadata
  verdict: reject
  rule: schema
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *embedded
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {apiVersion: v1, kind: Pod, metadata: {nmae: a}}

- id: custom-embedded-bad-label
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *embedded
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {apiVersion: v1, kind: Pod, metadata: {labels: {a: b c}}}

- id: custom-embedded-bad-name
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *embedded
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {apiVersion: v1, kind: Pod, metadata: {name: a/b}}

- id: custom-embedded-capital-name
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *embedded
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {apiVersion: v1, kind: Pod, metadata: {name: A_b}}

- id: custom-embedded-bad-namespace
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *embedded
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {apiVersion: v1, kind: Pod, metadata: {namespace: A}}

- id: custom-lists-set-repeat
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &lists |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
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
                    set:
                      type: array
                      items: {type: integer}
                      x-kubernetes-list-type: set
                      x-kubernetes-validations: [{rule: self == oldSelf}]
                    atomic:
                      type: array
                      items: {type: integer}
                      x-kubernetes-validations: [{rule: self == oldSelf}]
                    keyed:
                      type: array
                      items:
                        type: object
                        properties:
                          name: {type: string}
                          zone: {type: string, default: a}
                          size: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}
                        required: [name]
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name, zone]
                      maxItems: 9
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {set: [1, 1]}

- id: custom-lists-key-repeat-by-default
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {keyed: [{name: a}, {name: a, zone: a}]}

- id: custom-lists-keys-differ
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {keyed: [{name: a}, {name: a, zone: b}]}

- id: custom-lists-set-reordered
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: *lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {set: [1, 2]}
  head:
    crd.yaml: *lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {set: [2, 1]}

- id: custom-lists-set-changed
  verdict: reject
  rule: immutable-field
  path: widget.yaml
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: *lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {set: [1, 2]}
  head:
    crd.yaml: *lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {set: [2, 3]}

- id: custom-lists-atomic-reordered
  verdict: reject
  rule: immutable-field
  path: widget.yaml
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: *lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {atomic: [1, 2]}
  head:
    crd.yaml: *lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {atomic: [2, 1]}

- id: custom-lists-field-removed
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: *lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {atomic: [1, 2]}
  head:
    crd.yaml: *lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {}

- id: custom-lists-item-moved
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: *lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {keyed: [{name: a, size: 1}, {name: b, size: 5}]}
  head:
    crd.yaml: *lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {keyed: [{name: b, size: 5}, {name: a, size: 2}]}

- id: custom-lists-item-shrunk
  verdict: reject
  rule: immutable-field
  path: widget.yaml
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: *lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {keyed: [{name: a, size: 1}, {name: b, size: 5}]}
  head:
    crd.yaml: *lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {keyed: [{name: b, size: 4}, {name: a, size: 9}]}

- id: custom-transitions-default-spelt-out
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: &transitions |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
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
                    zone: {type: string, default: a, x-kubernetes-validations: [{rule: self == oldSelf}]}
                    size:
                      type: integer
                      x-kubernetes-validations: [{rule: self <= oldSelf.orValue(0) + 1, optionalOldSelf: true}]
                    at: {type: string, format: date-time, x-kubernetes-validations: [{rule: self >= oldSelf}]}
                    x-y:
                      type: object
                      properties: {namespace: {type: string}, a.b: {type: string}}
                      x-kubernetes-validations: [{rule: self.__namespace__ == self.a__dot__b}]
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {}
  head:
    crd.yaml: *transitions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {zone: a}

- id: custom-transitions-default-replaced
  verdict: reject
  rule: immutable-field
  path: widget.yaml
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: *transitions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {}
  head:
    crd.yaml: *transitions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {zone: b}

- id: custom-transitions-back-to-default
  verdict: reject
  rule: immutable-field
  path: widget.yaml
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: *transitions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {zone: b}
  head:
    crd.yaml: *transitions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {}

- id: custom-transitions-optional-old-absent
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *transitions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {size: 2}

- id: custom-transitions-optional-old-present
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: *transitions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {size: 1}
  head:
    crd.yaml: *transitions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {size: 2}

- id: custom-transitions-earlier-time
  verdict: reject
  rule: immutable-field
  path: widget.yaml
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: *transitions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {at: '2024-05-01T00:00:00Z'}
  head:
    crd.yaml: *transitions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {at: '2024-05-01T01:00:00+02:00'}

- id: custom-transitions-escaped-equal
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *transitions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {x-y: {namespace: a, a.b: a}}

- id: custom-transitions-escaped-unequal
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *transitions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {x-y: {namespace: a, a.b: b}}

- id: custom-ratchet-kept
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: &ratchet |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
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
                    size: {type: integer, maximum: 5}
                    name: {type: string, x-kubernetes-validations: [{rule: "self != 'old'"}]}
                    note: {type: string}
                    tags: {type: array, items: {type: string, maxLength: 1}}
                    pick:
                      type: object
                      properties: {a: {type: integer}, b: {type: integer}}
                      oneOf: [{required: [a]}, {required: [b]}]
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {size: 9, name: old, tags: [aa], pick: {a: 1, b: 1}}
  head:
    crd.yaml: *ratchet
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {size: 9, name: old, tags: [aa], pick: {a: 1, b: 1}, note: a}

- id: custom-ratchet-changed
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: *ratchet
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {size: 9}
  head:
    crd.yaml: *ratchet
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {size: 8}

- id: custom-ratchet-list-grown
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: *ratchet
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {tags: [aa]}
  head:
    crd.yaml: *ratchet
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {tags: [aa, b]}

- id: custom-ratchet-alternative-changed
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: *ratchet
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {pick: {a: 1, b: 1}}
  head:
    crd.yaml: *ratchet
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {pick: {a: 1, b: 2}}

- id: custom-root-status-dropped
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &root |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                metadata: {type: object, properties: {name: {type: string, maxLength: 9}}}
                spec: {type: integer}
                status: {type: object, properties: {phase: {type: string, enum: [Up]}}}
              x-kubernetes-validations: [{rule: "!has(self.status) && self.metadata.name != 'root'"}]
          subresources: {status: {}}
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      status: {phase: 1}

- id: custom-root-status-unknown
  verdict: reject
  rule: schema
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *root
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      status: {fase: Up}

- id: custom-root-long-name
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *root
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: abcdefghij}

- id: custom-root-short-generated-name
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *root
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {generateName: abc}

- id: custom-root-capital-name
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *root
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: A}

- id: custom-root-ruled-name
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *root
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: root}

- id: custom-root-unknown-top
  verdict: reject
  rule: schema
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *root
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      data: 1

- id: custom-statusless-changed
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    crd.yaml: &statusless |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
        - name: v1
          served: true
          storage: true
          schema: {openAPIV3Schema: {type: object, properties: {spec: {type: integer}}}}
          subresources: {status: {}}
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: 1
  head:
    crd.yaml: *statusless
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: 2

- id: custom-formats-bsonobjectid-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &formats |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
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
                    bsonobjectid: {type: string, format: bsonobjectid}
                    byte: {type: string, format: byte}
                    cidr: {type: string, format: cidr}
                    date: {type: string, format: date}
                    date-time: {type: string, format: date-time}
                    duration: {type: string, format: duration}
                    email: {type: string, format: email}
                    hostname: {type: string, format: hostname}
                    ipv4: {type: string, format: ipv4}
                    ipv6: {type: string, format: ipv6}
                    mac: {type: string, format: mac}
                    uri: {type: string, format: uri}
                    uuid: {type: string, format: uuid}
                    uuid4: {type: string, format: uuid4}
                    hexcolor: {type: string, format: hexcolor}
                    rgbcolor: {type: string, format: rgbcolor}
                    isbn: {type: string, format: isbn}
                    creditcard: {type: string, format: creditcard}
                    ssn: {type: string, format: ssn}
                    k8s-short-name: {type: string, format: k8s-short-name}
                    k8s-long-name: {type: string, format: k8s-long-name}
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {bsonobjectid: 507f1f77bcf86cd799439011}

- id: custom-formats-bsonobjectid-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {bsonobjectid: a}

- id: custom-formats-byte-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {byte: YQ==}

- id: custom-formats-byte-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {byte: YQ}

- id: custom-formats-byte-3
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {byte: ''}

- id: custom-formats-cidr-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {cidr: 010.0.0.0/8}

- id: custom-formats-cidr-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {cidr: 10.0.0.0}

- id: custom-formats-cidr-3
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {cidr: '::/129'}

- id: custom-formats-date-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {date: '2024-02-29'}

- id: custom-formats-date-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {date: '2023-02-29'}

- id: custom-formats-date-time-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {date-time: '2024-05-01t00:00:00z'}

- id: custom-formats-date-time-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {date-time: '2024-05-01T00:00:00'}

- id: custom-formats-date-time-3
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {date-time: '2024-05-01 00:00:00Z'}

- id: custom-formats-date-time-4
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {date-time: '2024-05-01T00:00:00+0200'}

- id: custom-formats-date-time-5
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {date-time: '2024-05-01T23:59:60Z'}

- id: custom-formats-duration-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {duration: 3 days}

- id: custom-formats-duration-2
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {duration: 1h30m}

- id: custom-formats-duration-3
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {duration: soon}

- id: custom-formats-duration-4
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {duration: '1'}

- id: custom-formats-email-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {email: A <a@example.com>}

- id: custom-formats-email-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {email: a}

- id: custom-formats-email-3
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {email: a b@example.com}

- id: custom-formats-hostname-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {hostname: a.example.com}

- id: custom-formats-hostname-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {hostname: my-host}

- id: custom-formats-hostname-3
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {hostname: a_b}

- id: custom-formats-hostname-4
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {hostname: 1.2.3.4}

- id: custom-formats-hostname-5
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {hostname: ab-c.de}

- id: custom-formats-ipv4-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {ipv4: 10.0.0.1}

- id: custom-formats-ipv4-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {ipv4: 10.0.0.256}

- id: custom-formats-ipv4-3
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {ipv4: 010.0.0.1}

- id: custom-formats-ipv4-4
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {ipv4: '::ffff:1.2.3.4'}

- id: custom-formats-ipv6-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {ipv6: '::1'}

- id: custom-formats-ipv6-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {ipv6: 10.0.0.1}

- id: custom-formats-mac-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {mac: '00:11:22:33:44:55'}

- id: custom-formats-mac-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {mac: '001122334455'}

- id: custom-formats-uri-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {uri: /a}

- id: custom-formats-uri-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {uri: a}

- id: custom-formats-uuid-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {uuid: 123e4567e89b12d3a456426614174000}

- id: custom-formats-uuid-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {uuid: '123'}

- id: custom-formats-uuid4-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {uuid4: 123e4567-e89b-42d3-a456-426614174000}

- id: custom-formats-uuid4-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {uuid4: 123e4567-e89b-42d3-1456-426614174000}

- id: custom-formats-hexcolor-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {hexcolor: '#f80'}

- id: custom-formats-hexcolor-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {hexcolor: '#f8'}

- id: custom-formats-rgbcolor-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {rgbcolor: 'rgb(1,2,3)'}

- id: custom-formats-rgbcolor-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {rgbcolor: red}

- id: custom-formats-isbn-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isbn: '0321751043'}

- id: custom-formats-isbn-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isbn: '1'}

- id: custom-formats-creditcard-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {creditcard: '4111111111111111'}

- id: custom-formats-creditcard-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {creditcard: '1'}

- id: custom-formats-ssn-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {ssn: 111-11-1111}

- id: custom-formats-ssn-2
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {ssn: '1'}

- id: custom-formats-k8s-short-name-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {k8s-short-name: a}

- id: custom-formats-k8s-short-name-2
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {k8s-short-name: a.b}

- id: custom-formats-k8s-long-name-1
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {k8s-long-name: a.b}

- id: custom-formats-k8s-long-name-2
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {k8s-long-name: A}
