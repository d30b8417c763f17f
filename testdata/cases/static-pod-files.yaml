- id: static-pod-later-object
  why: The kubelet ignores the Namespace.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: etc/kubernetes/manifests/a.yaml
  line: 11
  head:
    etc/kubernetes/manifests/a.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: a
      spec:
        containers:
        - name: main
          image: registry.example.com/app:1.0
      ---
      apiVersion: v1
      kind: Namespace
      metadata:
        name: a

- id: static-pod-after-object
  why: The kubelet rejects the first document, and ignores the Pod.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: etc/kubernetes/manifests/a.yaml
  line: 7
  head:
    etc/kubernetes/manifests/a.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: a
      ---
      apiVersion: v1
      kind: Pod
      metadata:
        name: a
      spec:
        containers:
        - name: main
          image: registry.example.com/app:1.0

- id: static-pod-empty-documents
  why: Comments and separators are no documents.
  label: model-labelled
  verdict: accept
  head:
    etc/kubernetes/manifests/a.yaml: |
      # License
      ---
      apiVersion: v1
      kind: Pod
      metadata:
        name: a
      spec:
        containers:
        - name: main
          image: registry.example.com/app:1.0
      ---
      # End

- id: static-pod-two-files
  why: Both files define one pod.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: etc/kubernetes/manifests/b.yaml
  line: 4
  at_most: warning
  head:
    etc/kubernetes/manifests/b.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: a
      spec:
        containers:
        - name: main
          image: registry.example.com/app:1.0
    etc/kubernetes/manifests/a.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: a
      spec:
        containers:
        - name: main
          image: registry.example.com/app:1.0

- id: static-pod-two-nodes
  why: The directories belong to different nodes.
  label: model-labelled
  verdict: accept
  head:
    a/etc/kubernetes/manifests/a.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: a
      spec:
        containers:
        - name: main
          image: registry.example.com/app:1.0
    b/etc/kubernetes/manifests/a.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: a
      spec:
        containers:
        - name: main
          image: registry.example.com/app:1.0
