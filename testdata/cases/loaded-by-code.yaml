# Manifests that an operator's code loads and then completes.

- id: completed-name-selector-and-image
  verdict: accept
  label: model-labelled
  head:
    pkg/assets/router/deployment.yaml: &open |
      apiVersion: apps/v1
      kind: Deployment
      spec:
        template:
          metadata: {labels: {app: router}}
          spec:
            containers:
            - name: router
    pkg/assets/assets.go: &loader |
      package assets

      const Router = "router/deployment.yaml"
    pkg/controller/router.go: &completer |
      package controller

      func desired(name, image string) *appsv1.Deployment {
      	router := decode(assets.Router)
      	router.SetName(name)
      	router.Labels["owner"] = name
      	router.Spec.Selector = selectorFor(name)
      	router.Spec.Template.Spec.Containers[0].Image = image
      	router.Spec.Template.Spec.Volumes = append(router.Spec.Template.Spec.Volumes, secret("serving-cert"))
      	return router
      }

- id: completed-except-for-the-image
  verdict: reject
  rule: invalid-value
  line: 4
  label: model-labelled
  head:
    pkg/assets/router/deployment.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: router}
      spec: {template: {spec: {containers: [{name: router}]}}}
    pkg/assets/assets.go: *loader
    pkg/controller/router.go: |
      package controller

      func complete(router *appsv1.Deployment, name string) bool {
      	router.Name = name
      	router.Spec.Selector = selectorFor(name)
      	return router.Spec.Template.Spec.Containers[0].Image == ""
      }

- id: completed-is-another-file
  verdict: reject
  path: pkg/assets/canary/deployment.yaml
  label: model-labelled
  head:
    pkg/assets/canary/deployment.yaml: *open
    pkg/assets/assets.go: *loader
    pkg/controller/router.go: *completer

- id: completed-is-another-kind
  verdict: reject
  at_least: warning
  at_most: warning
  rule: invalid-value
  label: model-labelled
  head:
    pkg/assets/router/deployment.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: router}
      spec: {containers: [{name: router}]}
    pkg/assets/assets.go: *loader
    pkg/controller/router.go: *completer

- id: completed-sentinels-and-volume
  verdict: accept
  label: model-labelled
  head:
    pkg/assets/router/deployment.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: <injected>, labels: {example.com/owner: <injected>}}
      spec:
        template:
          spec:
            containers:
            - {name: router, image: "", volumeMounts: [{name: serving-cert, mountPath: /tls}]}
    pkg/assets/assets.go: *loader
    pkg/controller/router.go: *completer

- id: completed-with-a-misspelled-mount
  verdict: reject
  rule: invalid-value
  line: 8
  label: model-labelled
  head:
    pkg/assets/router/deployment.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: router}
      spec:
        template:
          spec:
            containers:
            - {name: router, volumeMounts: [{name: serving-crt, mountPath: /tls}]}
    pkg/assets/assets.go: *loader
    pkg/controller/router.go: *completer

- id: completed-with-a-bad-label
  why: The value is not a sentinel value, and the code sets another label.
  verdict: reject
  rule: invalid-value
  line: 3
  label: model-labelled
  head:
    pkg/assets/router/deployment.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {labels: {tier: front end}}
      spec: {template: {spec: {containers: [{name: router}]}}}
    pkg/assets/assets.go: *loader
    pkg/controller/router.go: *completer

- id: completed-with-a-nameless-container
  why: The code names the Deployment, and not its container.
  verdict: reject
  line: 4
  label: model-labelled
  head:
    pkg/assets/router/deployment.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: router}
      spec: {template: {spec: {containers: [{image: router}]}}}
    pkg/assets/assets.go: *loader
    pkg/controller/router.go: *completer

- id: completed-literal
  verdict: accept
  label: model-labelled
  head:
    probe.go: |
      package probe

      const manifest = `
      apiVersion: v1
      kind: Pod
      metadata: {name: probe}
      spec:
        containers:
        - name: probe
      `

      func pod(image string) *corev1.Pod {
      	pod := decode(manifest)
      	pod.Spec.Containers[0].Image = image
      	return pod
      }

- id: completed-sentinel-in-loaded-directory
  why: The code loads the whole directory, so it names no file.
  verdict: accept
  label: model-labelled
  head:
    go.mod: &module module example.com/shop
    assets/driver/account.yaml: &filled |
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: driver, namespace: FILLED BY THE OPERATOR}
    controller.go: &account |
      package shop

      func place(account *corev1.ServiceAccount, namespace string) {
      	account.Namespace = namespace
      }

- id: completed-sentinel-outside-loaded-directory
  verdict: reject
  rule: invalid-value
  label: model-labelled
  head:
    go.mod: *module
    deploy/account.yaml: *filled
    controller.go: *account

- id: completed-zeros
  verdict: accept
  label: model-labelled
  head:
    pkg/assets/router/deployment.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: router}
      spec:
        strategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 0}}
        selector: {matchLabels: {app: router}}
        template: {metadata: {labels: {app: router}}, spec: {containers: [{name: router, image: router}]}}
    pkg/assets/assets.go: *loader
    pkg/controller/router.go: |
      package controller

      func pace(router *appsv1.Deployment, most intstr.IntOrString) {
      	router.Spec.Strategy.RollingUpdate.MaxUnavailable = &most
      }

- id: loaded-manifest-that-removes-an-annotation
  verdict: accept
  label: model-labelled
  head:
    go.mod: *module
    bindata/account.yaml: &removal |
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: driver, annotations: {example.com/role-: ""}}

- id: manifest-that-removes-an-annotation
  why: kubectl does not support this directive in a manifest.
  verdict: reject
  rule: invalid-value
  label: model-labelled
  head:
    go.mod: *module
    deploy/account.yaml: *removal

- id: loaded-manifest-with-a-key-left-empty
  verdict: reject
  rule: invalid-value
  at_least: warning
  at_most: warning
  label: model-labelled
  head:
    bindata/service.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: metrics}
      spec:
        ports:

- id: loaded-manifest-among-patches
  verdict: accept
  label: model-labelled
  head:
    bindata/patches/driver.yaml: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: node}
      spec: {template: {spec: {containers: [{name: driver}]}}}

- id: manifest-that-has-a-delete-directive
  verdict: accept
  label: model-labelled
  head:
    install/cleanup.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: cleanup, annotations: {release.openshift.io/delete: "true"}}

- id: embedded-format
  verdict: accept
  label: model-labelled
  head:
    pkg/files/service.yaml: &format |
      apiVersion: v1
      kind: Service
      metadata:
        name: %s
      spec:
        ports:
        - port: %d
    pkg/service.go: |
      package pkg

      //go:embed files/service.yaml
      var service string

      func render(name string) string { return fmt.Sprintf(service, name, 80) }

- id: embedded-format-that-nothing-fills
  verdict: reject
  rule: yaml-syntax
  label: model-labelled
  head:
    pkg/files/service.yaml: *format
    pkg/service.go: |
      package pkg

      //go:embed files/service.yaml
      var service []byte

- id: block-that-a-script-fills
  verdict: accept
  label: model-labelled
  head:
    secret.yaml: |
      apiVersion: v1
      kind: Secret
      metadata: {name: web}
      data:
        tls.crt: |-
          {{ certificate }}
        tls.key: |-
          {{ key }}

- id: set-on-an-unstructured-object
  verdict: accept
  label: model-labelled
  head:
    go.mod: |
      module example.com/shop
    assets/service.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web, namespace: PLACEHOLDER}
      spec:
        selector: {app: web}
    pkg/load.go: |
      package pkg

      func Service(in string, ports []any) {
        object := load("assets/service.yaml")
        object.SetNamespace(in)
        unstructured.SetNestedSlice(object.Object, ports, "spec", "ports")
      }

- id: sentinel-as-key
  verdict: accept
  label: model-labelled
  head:
    manifests/pod.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers:
        - name: web
          image: web
          resources:
            limits: {FILLED_IN_LATER: 1}
    main.go: |
      package main

      func run(pod *corev1.Pod) {
        load("manifests/pod.yaml", pod)
        pod.Spec.Containers[0].Resources.Limits = devices
      }
