- id: owner-call-literal
  why: A Deployment is namespaced and a ClusterRole is not.
  label: model-labelled
  verdict: reject
  rule: owner-scope
  path: pkg/controller/web.go
  line: 5
  head:
    pkg/controller/web.go: |
      package controller

      func (r *Reconciler) own(app *appsv1.Deployment) error {
      	role := &rbacv1.ClusterRole{}
      	return controllerutil.SetControllerReference(app, role, r.scheme)
      }

- id: owner-call-constructor-elsewhere
  why: The constructor is in another file, and gives an error too.
  label: model-labelled
  verdict: reject
  rule: owner-scope
  path: pkg/controller/web.go
  line: 8
  head:
    pkg/controller/web.go: |
      package controller

      func (r *Reconciler) own(app *appsv1.Deployment) error {
      	class, err := r.newClass()
      	if err != nil {
      		return err
      	}
      	return controllerutil.SetOwnerReference(app, class, r.scheme)
      }
    pkg/controller/class.go: |
      package controller

      func (r *Reconciler) newClass() (*storagev1.StorageClass, error) {
      	return nil, nil
      }

- id: owner-call-loop
  why: One of the objects in the slice is cluster-scoped.
  label: model-labelled
  verdict: reject
  rule: owner-scope
  path: pkg/controller/web.go
  line: 5
  head:
    pkg/controller/web.go: |
      package controller

      func (r *Reconciler) own(app *appsv1.Deployment) error {
      	for _, object := range objects() {
      		if err := controllerutil.SetControllerReference(app, object.(metav1.Object), r.scheme); err != nil {
      			return err
      		}
      	}
      	return nil
      }

      func objects() []runtime.Object {
      	all := []runtime.Object{&corev1.Service{}}
      	all = append(all, &corev1.Namespace{})
      	return all
      }

- id: owner-call-guarded-loop
  why: The loop skips the cluster-scoped objects.
  label: model-labelled
  verdict: accept
  head:
    pkg/controller/web.go: |
      package controller

      func (r *Reconciler) own(app *appsv1.Deployment) error {
      	for _, object := range objects() {
      		if object.GetNamespace() == "" {
      			continue
      		}
      		if err := controllerutil.SetControllerReference(app, object.(metav1.Object), r.scheme); err != nil {
      			return err
      		}
      	}
      	return nil
      }

      func objects() []runtime.Object {
      	all := []runtime.Object{&corev1.Service{}}
      	all = append(all, &corev1.Namespace{})
      	return all
      }

- id: owner-call-helper
  why: The helper is given a cluster-scoped object and a field.
  label: model-labelled
  verdict: reject
  rule: owner-scope
  path: pkg/controller/web.go
  line: 13
  head:
    pkg/controller/web.go: |
      package controller

      func (r *Reconciler) own(app *appsv1.Deployment) error {
      	var binding rbacv1.ClusterRoleBinding
      	return r.adopt(r.settings, &binding)
      }

      type Reconciler struct {
      	settings *corev1.ConfigMap
      }

      func (r *Reconciler) adopt(owner, object client.Object) error {
      	return controllerutil.SetControllerReference(owner, object, r.scheme)
      }

- id: owner-call-shadowed
  why: The inner variable ends with its block.
  label: model-labelled
  verdict: accept
  head:
    pkg/controller/web.go: |
      package controller

      func (r *Reconciler) own(app *appsv1.Deployment) error {
      	object := &corev1.Service{}
      	if r.isAdmin {
      		object := &rbacv1.ClusterRole{}
      		r.create(object)
      	}
      	return controllerutil.SetControllerReference(app, object, r.scheme)
      }

- id: owner-call-reassigned
  why: The variable holds a Service by the time of the call.
  label: model-labelled
  verdict: accept
  head:
    pkg/controller/web.go: |
      package controller

      func (r *Reconciler) own(app *appsv1.Deployment) error {
      	var object client.Object = &rbacv1.ClusterRole{}
      	r.create(object)
      	object = &corev1.Service{}
      	return controllerutil.SetControllerReference(app, object, r.scheme)
      }

- id: owner-call-cluster-owner
  why: A cluster-scoped object may own anything.
  label: model-labelled
  verdict: accept
  head:
    pkg/controller/web.go: |
      package controller

      func (r *Reconciler) own(app *appsv1.Deployment) error {
      	space := new(corev1.Namespace)
      	return controllerutil.SetControllerReference(space, &rbacv1.ClusterRole{}, r.scheme)
      }

- id: owner-call-type-switch
  why: The case gives the variable its type.
  label: model-labelled
  verdict: reject
  rule: owner-scope
  path: pkg/a/a.go
  line: 6
  head:
    config/crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: shops.a.example.com
      spec:
        group: a.example.com
        scope: Namespaced
        names:
          kind: Shop
          plural: shops
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
    pkg/a/a.go: |
      package a

      func own(s *v1.Shop, o client.Object) {
      	switch c := o.(type) {
      	case *rbacv1.ClusterRole:
      	if err := controllerutil.SetControllerReference(s, c, r.Scheme); err != nil {
      		return ctrl.Result{}, err
      	}
      	}
      }

- id: owner-call-type-switch-chooses
  why: Only the Service reaches the call.
  label: model-labelled
  verdict: accept
  head:
    config/crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: shops.a.example.com
      spec:
        group: a.example.com
        scope: Namespaced
        names:
          kind: Shop
          plural: shops
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
    pkg/a/a.go: |
      package a

      func own(s *v1.Shop) {
      	for _, o := range []client.Object{&corev1.Service{}, &rbacv1.ClusterRole{}} {
      	switch c := o.(type) {
      	case *corev1.Service:
      	if err := controllerutil.SetControllerReference(s, c, r.Scheme); err != nil {
      		return ctrl.Result{}, err
      	}
      	}
      }
      }

- id: owner-call-metadata
  why: The metadata is the ClusterRole's.
  label: model-labelled
  verdict: reject
  rule: owner-scope
  path: pkg/a/a.go
  line: 4
  head:
    config/crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: shops.a.example.com
      spec:
        group: a.example.com
        scope: Namespaced
        names:
          kind: Shop
          plural: shops
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
    pkg/a/a.go: |
      package a

      func own(s *v1.Shop, c *rbacv1.ClusterRole) {
      	if err := controllerutil.SetControllerReference(s, c.GetObjectMeta(), r.Scheme); err != nil {
      		return ctrl.Result{}, err
      	}
      }

- id: owner-call-asserted-items
  why: One of the items is a ClusterRoleBinding.
  label: model-labelled
  verdict: reject
  rule: owner-scope
  path: pkg/a/a.go
  line: 15
  head:
    config/crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: shops.a.example.com
      spec:
        group: a.example.com
        scope: Namespaced
        names:
          kind: Shop
          plural: shops
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
    pkg/a/a.go: |
      package a

      func all(s *v1.Shop) []runtime.Object {
      	objs := []runtime.Object{svc()}
      	objs = append(objs, &rbacv1.ClusterRoleBinding{})
      	return objs
      }
      func svc() *corev1.Service { return nil }
      func own(s *v1.Shop) {
      	for _, o := range all(s) {
      		m, ok := o.(metav1.Object)
      		if !ok {
      			continue
      		}
      	if err := controllerutil.SetControllerReference(s, m, r.Scheme); err != nil {
      		return ctrl.Result{}, err
      	}
      	}
      }

- id: owner-call-closure
  why: The closure is given a ClusterRole.
  label: model-labelled
  verdict: reject
  rule: owner-scope
  path: pkg/a/a.go
  line: 5
  head:
    config/crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: shops.a.example.com
      spec:
        group: a.example.com
        scope: Namespaced
        names:
          kind: Shop
          plural: shops
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
    pkg/a/a.go: |
      package a

      func own(s *v1.Shop) {
      	set := func(o client.Object) error {
      		return ctrl.SetControllerReference(s, o, scheme)
      	}
      	set(&rbacv1.ClusterRole{})
      }

- id: owner-call-kinds-disagree
  why: Two kinds of that name differ in scope.
  label: model-labelled
  verdict: accept
  head:
    config/crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: shops.a.example.com
      spec:
        group: a.example.com
        scope: Namespaced
        names:
          kind: Shop
          plural: shops
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: shops.b.example.com
      spec:
        group: b.example.com
        scope: Cluster
        names:
          kind: Shop
          plural: shops
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
    pkg/a/a.go: |
      package a

      func own(s *v1.Shop, c *rbacv1.ClusterRole) {
      	if err := controllerutil.SetControllerReference(s, c, r.Scheme); err != nil {
      		return ctrl.Result{}, err
      	}
      }

- id: same-name-as-a-built-in-kind
  verdict: accept
  label: model-labelled
  head:
    own.go: |
      package control

      import (
        appsv1 "k8s.io/api/apps/v1"
        nodes "example.com/storage/api/v1"
      )

      func own(set *appsv1.DaemonSet, node *nodes.Node) error {
        return controllerutil.SetControllerReference(set, node, scheme)
      }

- id: built-in-kind-under-any-alias
  verdict: reject
  rule: owner-scope
  label: model-labelled
  head:
    own.go: |
      package control

      import (
        appsv1 "k8s.io/api/apps/v1"
        nodes "k8s.io/api/core/v1"
      )

      func own(set *appsv1.DaemonSet, node *nodes.Node) error {
        return controllerutil.SetControllerReference(set, node, scheme)
      }
