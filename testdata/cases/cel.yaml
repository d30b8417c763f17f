# The functions of CEL. Each field must equal its expression, so `false` is rejected only if the expression is evaluated.

- id: cel-strings
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &cel-strings |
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
                    charAt:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == ('héllo'.charAt(1) == 'é')"}]
                    indexOf:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == ('héllo'.indexOf('l') == 2 && 'hello'.indexOf('l', 3) == 3 && 'a'.indexOf('b') == -1)"
                    lastIndexOf:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == ('héllo'.lastIndexOf('l') == 3 && 'hello'.lastIndexOf('l', 2) == 2)"
                    lowerAscii:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == ('ÉA'.lowerAscii() == 'Éa')"}]
                    upperAscii:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == ('éa'.upperAscii() == 'éA')"}]
                    replace:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == ('aaa'.replace('a', 'b') == 'bbb' && 'aaa'.replace('a', 'b', 2) == 'bba')"
                    split:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == ('a,b,c'.split(',') == ['a', 'b', 'c'] && 'a,b,c'.split(',', 2) == ['a', 'b,c'] && 'ab'.split('') == ['a', 'b'] && ''.split(',') == [''])"
                    substring:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == ('héllo'.substring(1, 3) == 'él' && 'ab'.substring(2) == '')"
                    trim: {type: boolean, x-kubernetes-validations: [{rule: self == (' a\n'.trim() == 'a')}]}
                    format:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == ('%s:%d'.format(['a', 1]) == 'a:1')"}]
                    format-double:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == ('%.2f'.format([1.5]) == '1.50')"}]
                    quote:
                      type: boolean
                      x-kubernetes-validations: [{rule: self == (strings.quote('a"b') == '"a\\"b"')}]
                    size:
                      type: boolean
                      x-kubernetes-validations: [{rule: self == (size('é') == 1 && size(b'\xc3\xa9') == 2)}]
                    affixes:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == ('abc'.startsWith('ab') && 'abc'.endsWith('bc') && 'abc'.contains('b'))"
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec:
        charAt: true
        indexOf: true
        lastIndexOf: true
        lowerAscii: true
        upperAscii: true
        replace: true
        split: true
        substring: true
        trim: true
        format: true
        format-double: true
        quote: true
        size: true
        affixes: true
- id: cel-strings-charAt
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-strings
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {charAt: false}
- id: cel-strings-indexOf
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-strings
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {indexOf: false}
- id: cel-strings-lastIndexOf
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-strings
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {lastIndexOf: false}
- id: cel-strings-lowerAscii
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-strings
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {lowerAscii: false}
- id: cel-strings-upperAscii
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-strings
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {upperAscii: false}
- id: cel-strings-replace
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-strings
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {replace: false}
- id: cel-strings-split
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-strings
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {split: false}
- id: cel-strings-substring
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-strings
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {substring: false}
- id: cel-strings-trim
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-strings
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {trim: false}
- id: cel-strings-format
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-strings
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {format: false}
- id: cel-strings-format-double
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-strings
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {format-double: false}
- id: cel-strings-quote
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-strings
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {quote: false}
- id: cel-strings-size
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-strings
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {size: false}
- id: cel-strings-affixes
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-strings
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {affixes: false}

- id: cel-patterns
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &cel-patterns |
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
                    matches:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: 'self == (''a1''.matches(''\\d$'') && !matches(''٣'', ''\\d''))'
                    find:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == ('a12b3'.find('[0-9]+') == '12' && 'a'.find('[0-9]') == '')"
                    findAll:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == ('a12b3'.findAll('[0-9]+') == ['12', '3'] && 'a12b3'.findAll('[0-9]+', 1) == ['12'])"
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {matches: true, find: true, findAll: true}
- id: cel-patterns-matches
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-patterns
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {matches: false}
- id: cel-patterns-find
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-patterns
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {find: false}
- id: cel-patterns-findAll
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-patterns
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {findAll: false}

- id: cel-lists
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &cel-lists |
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
                    isSorted:
                      type: boolean
                      x-kubernetes-validations: [{rule: 'self == ([1, 1, 2].isSorted() && ![2, 1].isSorted())'}]
                    sum:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == ([1, 2].sum() == 3 && [0.5, 1.0].sum() == 1.5 && [duration('1s'), duration('1m')].sum() == duration('61s'))"
                    min: {type: boolean, x-kubernetes-validations: [{rule: 'self == ([2, 1].min() == 1)'}]}
                    max: {type: boolean, x-kubernetes-validations: [{rule: 'self == ([1, 2].max() == 2)'}]}
                    indexOf:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: 'self == ([1, 2, 2].indexOf(2) == 1 && [1].indexOf(3) == -1)'
                    lastIndexOf:
                      type: boolean
                      x-kubernetes-validations: [{rule: 'self == ([1, 2, 2].lastIndexOf(2) == 2)'}]
                    first:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: 'self == ([1, 2].first() == optional.of(1) && [1, 2].last() == optional.of(2))'
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isSorted: true, sum: true, min: true, max: true, indexOf: true, lastIndexOf: true, first: true}
- id: cel-lists-isSorted
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isSorted: false}
- id: cel-lists-sum
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {sum: false}
- id: cel-lists-min
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {min: false}
- id: cel-lists-max
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {max: false}
- id: cel-lists-indexOf
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {indexOf: false}
- id: cel-lists-lastIndexOf
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {lastIndexOf: false}
- id: cel-lists-first
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-lists
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {first: false}

- id: cel-sets
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &cel-sets |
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
                    contains:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: 'self == (sets.contains([1, 2], [2, 2]) && !sets.contains([1], [2]))'
                    equivalent:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: 'self == (sets.equivalent([1, 2], [2, 1, 1]) && !sets.equivalent([1, 2], [1]))'
                    intersects:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: 'self == (sets.intersects([1, 2], [2, 3]) && !sets.intersects([1], [2]))'
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {contains: true, equivalent: true, intersects: true}
- id: cel-sets-contains
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-sets
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {contains: false}
- id: cel-sets-equivalent
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-sets
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {equivalent: false}
- id: cel-sets-intersects
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-sets
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {intersects: false}

- id: cel-macros
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &cel-macros |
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
                    all:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == ([1, 2].all(i, i > 0) && {'a': 1}.all(k, v, v == 1) && [5].all(i, v, i == 0))"
                    exists:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == ([0, 1].exists(i, 1 / i == 1) && !{'a': 1}.exists(k, k == 'b'))"
                    existsOne:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: 'self == ([1, 2].exists_one(i, i > 1) && ![1, 1].existsOne(i, v, v == 1))'
                    map:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: 'self == ([1, 2].map(i, i * 2) == [2, 4] && [1, 2].map(i, i > 1, -i) == [-2] && [1, 2].filter(i, i % 2 == 0) == [2])'
                    transformList:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: 'self == ([5, 6].transformList(i, v, i + v) == [5, 7] && [5, 6].transformList(i, v, i > 0, v) == [6])'
                    transformMap:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == ({'a': 1}.transformMap(k, v, v + 1) == {'a': 2})"
                    transformMapEntry:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == ({'a': 'b'}.transformMapEntry(k, v, {v: k}) == {'b': 'a'})"
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec:
        all: true
        exists: true
        existsOne: true
        map: true
        transformList: true
        transformMap: true
        transformMapEntry: true
- id: cel-macros-all
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-macros
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {all: false}
- id: cel-macros-exists
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-macros
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {exists: false}
- id: cel-macros-existsOne
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-macros
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {existsOne: false}
- id: cel-macros-map
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-macros
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {map: false}
- id: cel-macros-transformList
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-macros
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {transformList: false}
- id: cel-macros-transformMap
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-macros
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {transformMap: false}
- id: cel-macros-transformMapEntry
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-macros
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {transformMapEntry: false}

- id: cel-optionals
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &cel-optionals |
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
                    of:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: self == (optional.of(1).hasValue() && !optional.none().hasValue() && optional.of(1).value() == 1)
                    ofNonZeroValue:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (!optional.ofNonZeroValue('').hasValue() && optional.ofNonZeroValue(1).hasValue())"
                    or:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == ({'a': 1}[?'b'].or(optional.of(2)).orValue(3) == 2 && [1][?1].orValue(3) == 3)"
                    optMap:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: 'self == (optional.of(1).optMap(i, i + 1).optFlatMap(i, optional.of(i * 2)) == optional.of(4))'
                    unwrap:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: 'self == (optional.unwrap([optional.of(1), optional.none()]) == [1] && [optional.of(1)].unwrapOpt() == [1])'
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {of: true, ofNonZeroValue: true, or: true, optMap: true, unwrap: true}
- id: cel-optionals-of
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-optionals
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {of: false}
- id: cel-optionals-ofNonZeroValue
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-optionals
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {ofNonZeroValue: false}
- id: cel-optionals-or
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-optionals
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {or: false}
- id: cel-optionals-optMap
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-optionals
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {optMap: false}
- id: cel-optionals-unwrap
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-optionals
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {unwrap: false}

- id: cel-urls
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &cel-urls |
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
                    isURL:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (isURL('https://a.example') && isURL('/path') && !isURL('a/b') && !isURL('https://a:b') && !isURL(''))"
                    getScheme:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (url('HTTPS://a.example').getScheme() == 'https')"
                    getHost:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (url('https://u:p@[::1]:80/').getHost() == '[::1]:80')"
                    getHostname:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (url('https://[::1]:80/').getHostname() == '::1')"
                    getPort:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (url('https://a.example:80').getPort() == '80' && url('https://a.example').getPort() == '')"
                    getEscapedPath:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (url('https://a.example/a b/é').getEscapedPath() == '/a%20b/%C3%A9')"
                    getQuery:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (url('/?k=1&k=2&e').getQuery() == {'k': ['1', '2'], 'e': ['']})"
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec:
        isURL: true
        getScheme: true
        getHost: true
        getHostname: true
        getPort: true
        getEscapedPath: true
        getQuery: true
- id: cel-urls-isURL
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-urls
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isURL: false}
- id: cel-urls-getScheme
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-urls
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {getScheme: false}
- id: cel-urls-getHost
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-urls
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {getHost: false}
- id: cel-urls-getHostname
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-urls
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {getHostname: false}
- id: cel-urls-getPort
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-urls
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {getPort: false}
- id: cel-urls-getEscapedPath
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-urls
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {getEscapedPath: false}
- id: cel-urls-getQuery
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-urls
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {getQuery: false}

- id: cel-quantities
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &cel-quantities |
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
                    isQuantity:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (isQuantity('1.5Gi') && isQuantity('1e3') && !isQuantity('1GB') && !isQuantity('') && !isQuantity('1K'))"
                    compare:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (quantity('1Gi').isGreaterThan(quantity('1G')) && quantity('1m').isLessThan(quantity('1')) && quantity('1k').compareTo(quantity('1000')) == 0)"
                    add:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (quantity('500m').add(1) == quantity('1.5') && quantity('1k').sub(quantity('1')) == quantity('999'))"
                    sign:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == (sign(quantity('-1')) == -1)"}]
                    asInteger:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (quantity('2k').isInteger() && !quantity('1m').isInteger() && quantity('2Ki').asInteger() == 2048)"
                    asApproximateFloat:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == (quantity('500m').asApproximateFloat() == 0.5)"}]
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isQuantity: true, compare: true, add: true, sign: true, asInteger: true, asApproximateFloat: true}
- id: cel-quantities-isQuantity
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-quantities
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isQuantity: false}
- id: cel-quantities-compare
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-quantities
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {compare: false}
- id: cel-quantities-add
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-quantities
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {add: false}
- id: cel-quantities-sign
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-quantities
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {sign: false}
- id: cel-quantities-asInteger
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-quantities
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {asInteger: false}
- id: cel-quantities-asApproximateFloat
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-quantities
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {asApproximateFloat: false}

- id: cel-addresses
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &cel-addresses |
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
                    isIP:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (isIP('10.0.0.1') && isIP('::1') && !isIP('010.0.0.1') && !isIP('::ffff:1.2.3.4') && !isIP('fe80::1%eth0'))"
                    isCanonical:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (ip.isCanonical('2001:db8::a') && !ip.isCanonical('2001:DB8::A'))"
                    family:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (ip('::1').family() == 6 && ip('10.0.0.1').family() == 4 && string(ip('0::1')) == '::1')"
                    isUnspecified:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (ip('0.0.0.0').isUnspecified() && !ip('::1').isUnspecified())"
                    isLoopback:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (ip('127.1.0.1').isLoopback() && !ip('::2').isLoopback())"
                    isLinkLocal:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (ip('fe80::1').isLinkLocalUnicast() && ip('224.0.0.1').isLinkLocalMulticast() && !ip('224.0.1.1').isLinkLocalMulticast())"
                    isGlobalUnicast:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (ip('10.0.0.1').isGlobalUnicast() && !ip('255.255.255.255').isGlobalUnicast())"
                    isCIDR:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (isCIDR('10.0.0.1/8') && !isCIDR('10.0.0.0/33') && !isCIDR('10.0.0.0/08') && !isCIDR('10.0.0.0'))"
                    containsIP:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (cidr('10.0.0.0/8').containsIP('10.1.1.1') && !cidr('0.0.0.0/0').containsIP(ip('::1')))"
                    containsCIDR:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16') && !cidr('10.0.0.0/16').containsCIDR(cidr('10.0.0.0/8')))"
                    masked:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (string(cidr('10.1.0.0/8').masked()) == '10.0.0.0/8' && cidr('10.1.0.0/8').ip() == ip('10.1.0.0') && cidr('::/9').prefixLength() == 9)"
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec:
        isIP: true
        isCanonical: true
        family: true
        isUnspecified: true
        isLoopback: true
        isLinkLocal: true
        isGlobalUnicast: true
        isCIDR: true
        containsIP: true
        containsCIDR: true
        masked: true
- id: cel-addresses-isIP
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-addresses
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isIP: false}
- id: cel-addresses-isCanonical
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-addresses
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isCanonical: false}
- id: cel-addresses-family
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-addresses
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {family: false}
- id: cel-addresses-isUnspecified
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-addresses
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isUnspecified: false}
- id: cel-addresses-isLoopback
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-addresses
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isLoopback: false}
- id: cel-addresses-isLinkLocal
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-addresses
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isLinkLocal: false}
- id: cel-addresses-isGlobalUnicast
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-addresses
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isGlobalUnicast: false}
- id: cel-addresses-isCIDR
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-addresses
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isCIDR: false}
- id: cel-addresses-containsIP
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-addresses
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {containsIP: false}
- id: cel-addresses-containsCIDR
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-addresses
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {containsCIDR: false}
- id: cel-addresses-masked
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-addresses
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {masked: false}

- id: cel-versions
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &cel-versions |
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
                    isSemver:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (isSemver('1.2.3-a+b') && !isSemver('v1.2.3') && !isSemver('1.2') && isSemver('v01.2', true))"
                    parts:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (semver('1.2.3').major() == 1 && semver('1.2.3').minor() == 2 && semver('v1', true).patch() == 0)"
                    compare:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (semver('1.10.0').isGreaterThan(semver('1.9.0')) && semver('1.0.0-a').isLessThan(semver('1.0.0')) && semver('1.0.0+a').compareTo(semver('1.0.0')) == 0)"
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isSemver: true, parts: true, compare: true}
- id: cel-versions-isSemver
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-versions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {isSemver: false}
- id: cel-versions-parts
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-versions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {parts: false}
- id: cel-versions-compare
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-versions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {compare: false}

- id: cel-formats
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &cel-formats |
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
                    named:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (format.named('uuid').hasValue() && !format.named('colour').hasValue())"
                    labels:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (!format.dns1123Label().validate('1a').hasValue() && format.dns1035Label().validate('1a').hasValue() && !format.dns1123Subdomain().validate('a.b').hasValue())"
                    prefixes:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (!format.dns1123LabelPrefix().validate('a-').hasValue() && !format.dns1123SubdomainPrefix().validate('a.b-').hasValue() && format.dns1035LabelPrefix().validate('1a-').hasValue())"
                    keys:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (!format.qualifiedName().validate('a.b/C').hasValue() && format.labelValue().validate('a/b').hasValue())"
                    others:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (format.uri().validate('a').hasValue() && format.uuid().validate('a').hasValue() && format.byte().validate('a').hasValue() && format.date().validate('a').hasValue() && format.datetime().validate('a').hasValue())"
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {named: true, labels: true, prefixes: true, keys: true, others: true}
- id: cel-formats-named
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {named: false}
- id: cel-formats-labels
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {labels: false}
- id: cel-formats-prefixes
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {prefixes: false}
- id: cel-formats-keys
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {keys: false}
- id: cel-formats-others
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-formats
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {others: false}

- id: cel-conversions
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &cel-conversions |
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
                    int:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (int('-12') == -12 && int(1.9) == 1 && uint('7') == 7u && double('1.5') == 1.5 && bool('true'))"
                    string:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (string(1.5) == '1.5' && string(true) == 'true' && string(b'a') == 'a' && bytes('a') == b'a')"
                    string-double:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == (string(1.0) == '1')"}]
                    string-duration:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == (string(duration('90m')) == '5400s')"}]
                    string-time:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (string(timestamp('2024-05-01T00:00:00Z')) == '2024-05-01T00:00:00Z')"
                    type:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (type(1) == int && type('') == string && type([1]) == list && type(dyn(1.0)) == double)"
                    numbers:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: self == (1 < 1.5 && 2u > 1 && -7 / 2 == -3 && -7 % 2 == -1)
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec:
        int: true
        string: true
        string-double: true
        string-duration: true
        string-time: true
        type: true
        numbers: true
- id: cel-conversions-int
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-conversions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {int: false}
- id: cel-conversions-string
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-conversions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {string: false}
- id: cel-conversions-string-double
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-conversions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {string-double: false}
- id: cel-conversions-string-duration
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-conversions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {string-duration: false}
- id: cel-conversions-string-time
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-conversions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {string-time: false}
- id: cel-conversions-type
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-conversions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {type: false}
- id: cel-conversions-numbers
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-conversions
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {numbers: false}

- id: cel-times
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &cel-times |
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
                    duration:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (duration('1h30m') == duration('5400s') && duration('-1.5s') < duration('0') && duration('1us') == duration('1000ns'))"
                    duration-parts:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (duration('90m').getHours() == 1 && duration('90m').getMinutes() == 90 && duration('2s').getSeconds() == 2)"
                    arithmetic:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (timestamp('2024-05-01T00:00:00Z') + duration('24h') == timestamp('2024-05-02T02:00:00+02:00'))"
                    parts:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (timestamp('2024-05-01T23:00:00Z').getMonth() == 4 && timestamp('2024-05-01T23:00:00Z').getDate('+02:00') == 2 && timestamp('2024-05-01T23:00:00Z').getDayOfWeek() == 3)"
                    utc:
                      type: boolean
                      x-kubernetes-validations:
                      - rule: "self == (timestamp('2024-05-01T01:00:00+02:00').getHours() == 23)"
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {duration: true, duration-parts: true, arithmetic: true, parts: true, utc: true}
- id: cel-times-duration
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-times
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {duration: false}
- id: cel-times-duration-parts
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-times
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {duration-parts: false}
- id: cel-times-arithmetic
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-times
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {arithmetic: false}
- id: cel-times-parts
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-times
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {parts: false}
- id: cel-times-utc
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-times
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {utc: false}

- id: cel-errors
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: &cel-errors |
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
                    int-text: {type: boolean, x-kubernetes-validations: [{rule: "self == (int('1' + 'x') == 1)"}]}
                    int-plus: {type: boolean, x-kubernetes-validations: [{rule: "self == (int('+1') == 1)"}]}
                    substring:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == ('a'.substring(2) == '')"}]
                    lastIndexOf:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == ('a'.lastIndexOf('a', 5) == -1)"}]
                    charAt: {type: boolean, x-kubernetes-validations: [{rule: "self == ('a'.charAt(2) == '')"}]}
                    indexOf:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == ('a'.indexOf('a', 5) == -1)"}]
                    index: {type: boolean, x-kubernetes-validations: [{rule: 'self == ([1][1] == 1)'}]}
                    min:
                      type: boolean
                      x-kubernetes-validations: [{rule: 'self == ([1].filter(i, false).min() == 1)'}]
                    overflow:
                      type: boolean
                      x-kubernetes-validations: [{rule: self == (9223372036854775807 * 2 > 0)}]
                    duration-days:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == (duration('1' + 'd') > duration('0s'))"}]
                    duration-junk:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == (duration('1s' + 'x') > duration('0s'))"}]
                    duration-space:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == (duration('1h' + ' 1s') > duration('0s'))"}]
                    url:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == (url('a' + 'b').getHost() == '')"}]
                    ip: {type: boolean, x-kubernetes-validations: [{rule: "self == (ip('a').family() == 4)"}]}
                    quantity:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == (quantity('a') == quantity('1'))"}]
                    contains-bad-ip:
                      type: boolean
                      x-kubernetes-validations: [{rule: "self == (!cidr('10.0.0.0/8').containsIP('a'))"}]
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {int-plus: true, lastIndexOf: true, indexOf: true}
- id: cel-errors-int-text
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {int-text: true}
- id: cel-errors-int-plus
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {int-plus: false}
- id: cel-errors-substring
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {substring: true}
- id: cel-errors-lastIndexOf
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {lastIndexOf: false}
- id: cel-errors-charAt
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {charAt: true}
- id: cel-errors-indexOf
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {indexOf: false}
- id: cel-errors-index
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {index: true}
- id: cel-errors-min
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {min: true}
- id: cel-errors-overflow
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {overflow: true}
- id: cel-errors-duration-days
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {duration-days: true}
- id: cel-errors-duration-junk
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {duration-junk: true}
- id: cel-errors-duration-space
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {duration-space: true}
- id: cel-errors-url
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {url: true}
- id: cel-errors-ip
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {ip: true}
- id: cel-errors-quantity
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {quantity: true}
- id: cel-errors-contains-bad-ip
  verdict: reject
  rule: invalid-value
  path: widget.yaml
  label: kube-apiserver v1.34.3
  head:
    crd.yaml: *cel-errors
    widget.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: w}
      spec: {contains-bad-ip: true}
