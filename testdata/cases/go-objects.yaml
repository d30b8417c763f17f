# Typed objects in Go code. Each finding is expected at the line that has the comment `// here`.

- id: go-toleration-appended
  why: The toleration is appended to the pod template after the literal.
  label: model-labelled
  verdict: reject
  rule: toleration-mismatch
  path: op.go
  line: 9
  head:
    op.go: |
      package op
      import (
        appsv1 "k8s.io/api/apps/v1"
        corev1 "k8s.io/api/core/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      )
      func agent() *appsv1.DaemonSet {
        set := &appsv1.DaemonSet{ObjectMeta: metav1.ObjectMeta{Name: "agent"}}
        master := corev1.Toleration{Key: "noderole.kubernetes.io/master", Operator: "Exists"} // here
        set.Spec.Template.Spec.Tolerations = append(set.Spec.Template.Spec.Tolerations, master)
        return set
      }

- id: go-toleration-constant-elsewhere
  why: The constant in another package is the line to edit.
  label: model-labelled
  verdict: reject
  rule: toleration-mismatch
  path: build/keys.go
  line: 3
  head:
    go.mod: |
      module example.com/op
    op.go: |
      package op
      import (
        corev1 "k8s.io/api/core/v1"
        build "example.com/op/build"
      )
      func spec() corev1.PodSpec {
        return corev1.PodSpec{Tolerations: []corev1.Toleration{{Key: build.MasterKey}}}
      }
    build/keys.go: |
      package build
      const prefix = "node-role.kubernetes.io/"
      const MasterKey = prefix + "mastr" // here

- id: go-toleration-builder-argument
  why: A loop passes each key to a builder under a condition.
  label: model-labelled
  verdict: reject
  rule: toleration-mismatch
  path: op.go
  line: 7
  head:
    op.go: |
      package op
      import (
        corev1 "k8s.io/api/core/v1"
      )
      func tolerate(key string) corev1.Toleration { return corev1.Toleration{Key: key} }
      func adapt(pod *corev1.Pod, isSystem bool) {
        for _, key := range []string{"dedicated", "node-role.kubernetes.io/mastr"} { // here
          if isSystem { pod.Spec.Tolerations = append(pod.Spec.Tolerations, tolerate(key)) }
        }
      }

- id: go-toleration-only-compared
  why: The old key is only searched for.
  label: model-labelled
  verdict: accept
  head:
    op.go: |
      package op
      import (
        corev1 "k8s.io/api/core/v1"
      )
      var legacy = corev1.Toleration{Key: "noderole.kubernetes.io/master"}
      func isLegacy(pod *corev1.Pod) bool {
        for _, toleration := range pod.Spec.Tolerations {
          if toleration.MatchToleration(&legacy) { return true }
        }
        return false
      }

- id: go-test-helper
  why: A package that imports `testing` builds inputs for tests.
  label: model-labelled
  verdict: accept
  head:
    op.go: |
      // Package op has helpers.
      package op
      import (
        "testing"
        corev1 "k8s.io/api/core/v1"
      )
      func Invalid(t *testing.T) corev1.ServiceSpec { return corev1.ServiceSpec{Type: "Nodeport"} }

- id: go-value-port
  why: The port is out of range.
  label: model-labelled
  verdict: reject
  rule: invalid-value
  path: op.go
  line: 5
  head:
    op.go: |
      package op
      import (
        corev1 "k8s.io/api/core/v1"
      )
      const port = 65536 // here
      func service(name string) *corev1.Service {
        return &corev1.Service{Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Name: name, Port: port}}}}
      }

- id: go-value-pointer-helper
  why: The pointer is to a negative count.
  label: model-labelled
  verdict: reject
  rule: invalid-value
  path: op.go
  line: 7
  head:
    op.go: |
      package op
      import (
        appsv1 "k8s.io/api/apps/v1"
        ptr "k8s.io/utils/ptr"
      )
      func scale(deployment *appsv1.Deployment) {
        deployment.Spec.Replicas = ptr.To[int32](-1) // here
      }

- id: go-value-pointer-new
  why: The pointer is to a negative count.
  label: model-labelled
  verdict: reject
  rule: invalid-value
  path: op.go
  line: 6
  head:
    op.go: |
      package op
      import (
        appsv1 "k8s.io/api/apps/v1"
      )
      func scale(deployment *appsv1.Deployment) {
        deployment.Spec.Replicas = new(int32(-1)) // here
      }

- id: go-value-formatted-name
  why: The formatted name has an underscore, and the object is created.
  label: model-labelled
  verdict: reject
  rule: invalid-value
  path: op.go
  line: 8
  head:
    op.go: |
      package op
      import (
        corev1 "k8s.io/api/core/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
        fmt "fmt"
      )
      func create(c Client) error {
        name := fmt.Sprintf("%s_%d", "web", 1) // here
        return c.Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: name}})
      }

- id: go-value-lookup-key
  why: The object is only the key of a lookup and a deletion.
  label: model-labelled
  verdict: accept
  head:
    op.go: |
      package op
      import (
        corev1 "k8s.io/api/core/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      )
      func clean(c Client) error {
        old := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "Old_Name"}}
        c.Get(ctx, key, old)
        return c.Delete(ctx, old)
      }

- id: go-value-nothing-missing
  why: Other code adds the selector, the image and the volume.
  label: model-labelled
  verdict: accept
  head:
    op.go: |
      package op
      import (
        appsv1 "k8s.io/api/apps/v1"
        corev1 "k8s.io/api/core/v1"
      )
      func web() *appsv1.Deployment {
        main := corev1.Container{Name: "main", VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: "/data"}}}
        spec := corev1.PodSpec{Containers: []corev1.Container{main}, Volumes: []corev1.Volume{{Name: "cache"}}}
        return &appsv1.Deployment{Spec: appsv1.DeploymentSpec{Template: corev1.PodTemplateSpec{Spec: spec}}}
      }

- id: go-value-replaced-by-caller
  why: The only caller, in another package, replaces the port.
  label: model-labelled
  verdict: accept
  head:
    go.mod: |
      module example.com/op
    build/service.go: |
      package build
      import (
        corev1 "k8s.io/api/core/v1"
      )
      func Service() *corev1.Service {
        return &corev1.Service{Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: -1}}}}
      }
    op.go: |
      package op
      import (
        build "example.com/op/build"
      )
      func create(c Client, port int32) error {
        service := build.Service()
        service.Spec.Ports[0].Port = port
        return c.Create(ctx, service)
      }

- id: go-value-exclusive-branches
  why: The branches exclude each other.
  label: model-labelled
  verdict: accept
  head:
    op.go: |
      package op
      import (
        corev1 "k8s.io/api/core/v1"
      )
      func service(isHeadless bool) *corev1.Service {
        service := &corev1.Service{}
        if isHeadless {
          service.Spec.ClusterIP = corev1.ClusterIPNone
          service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{Name: "web", Port: 80})
        } else {
          service.Spec.Type = corev1.ServiceTypeNodePort
          service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{Name: "web", Port: 80})
        }
        return service
      }

- id: go-value-early-return
  why: The helper adds the volume only if it has not returned.
  label: model-labelled
  verdict: accept
  head:
    op.go: |
      package op
      import (
        corev1 "k8s.io/api/core/v1"
      )
      func ensure(spec *corev1.PodSpec, name string) {
        for _, volume := range spec.Volumes {
          if isSame(volume.Name, name) { return }
        }
        spec.Volumes = append(spec.Volumes, corev1.Volume{Name: name})
      }
      func spec() corev1.PodSpec {
        spec := corev1.PodSpec{Volumes: []corev1.Volume{{Name: "data"}}}
        ensure(&spec, "data")
        return spec
      }

- id: go-value-linker-variable
  why: The linker may replace the initial value.
  label: model-labelled
  verdict: reject
  rule: invalid-value
  path: op.go
  line: 6
  at_most: warning
  at_least: warning
  head:
    op.go: |
      package op
      import (
        corev1 "k8s.io/api/core/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      )
      var version = "(devel)" // here
      func settings() *corev1.ConfigMap {
        labels := map[string]string{"version": version}
        return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Data: data()}
      }

- id: go-own-type
  why: The JSON tag leads to the limit in the CRD.
  label: model-labelled
  verdict: reject
  rule: invalid-value
  path: op.go
  line: 5
  head:
    go.mod: |
      module example.com/op
    op.go: |
      package op
      import (
        api "example.com/op/api/v1"
      )
      func shop() *api.Shop { return &api.Shop{Spec: api.ShopSpec{Size: 6}} } // here
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: shops.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Shop, plural: shops}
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
                  required: [range]
                  properties:
                    replicas: {type: integer, maximum: 5}
                    range: {type: string}
    api/v1/types.go: |
      // +groupName=example.com
      package v1
      import (
        "net/netip"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      )
      type Shop struct {
        metav1.ObjectMeta `json:"metadata"`
        Spec ShopSpec `json:"spec"`
      }
      type ShopSpec struct {
        Size int `json:"replicas,omitempty"`
        Range Range `json:"range"`
      }
      type Range struct{ netip.Prefix }

- id: go-own-type-custom-encoding
  why: The embedded type encodes the struct as a string.
  label: model-labelled
  verdict: accept
  head:
    go.mod: |
      module example.com/op
    op.go: |
      package op
      import (
        api "example.com/op/api/v1"
      )
      func shop() *api.Shop { return &api.Shop{Spec: api.ShopSpec{Size: 5, Range: api.Range{Prefix: parse()}}} }
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: shops.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Shop, plural: shops}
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
                  required: [range]
                  properties:
                    replicas: {type: integer, maximum: 5}
                    range: {type: string}
    api/v1/types.go: |
      // +groupName=example.com
      package v1
      import (
        "net/netip"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      )
      type Shop struct {
        metav1.ObjectMeta `json:"metadata"`
        Spec ShopSpec `json:"spec"`
      }
      type ShopSpec struct {
        Size int `json:"replicas,omitempty"`
        Range Range `json:"range"`
      }
      type Range struct{ netip.Prefix }

- id: go-own-type-exclusive-structs
  why: Each branch sets one of two structs that exclude each other.
  label: model-labelled
  verdict: accept
  head:
    go.mod: |
      module example.com/op
    op.go: |
      package op
      import (
        api "example.com/op/api/v1"
      )
      func shop(isLocal bool) *api.Shop {
        shop := &api.Shop{Spec: api.ShopSpec{Size: 5}}
        if isLocal { shop.Spec.Local = api.Store{Path: "a"} } else { shop.Spec.Remote = api.Store{Path: "b"} }
        return shop
      }
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: shops.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Shop, plural: shops}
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
                  x-kubernetes-validations: [{rule: '!(has(self.local) && has(self.remote))'}]
                  properties:
                    replicas: {type: integer, maximum: 5}
                    local: {type: object, properties: {path: {type: string}}}
                    remote: {type: object, properties: {path: {type: string}}}
    api/v1/types.go: |
      // +groupName=example.com
      package v1
      import (
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      )
      type Shop struct {
        metav1.ObjectMeta `json:"metadata"`
        Spec ShopSpec `json:"spec"`
      }
      type ShopSpec struct {
        Size int `json:"replicas,omitempty"`
        Local Store `json:"local,omitzero"`
        Remote Store `json:"remote,omitzero"`
      }
      type Store struct{ Path string `json:"path"` }

- id: go-owner-controller-reference
  why: A helper in another package gives a ClusterRole a namespaced owner.
  label: model-labelled
  verdict: reject
  rule: owner-scope
  path: op.go
  line: 10
  head:
    go.mod: |
      module example.com/op
    op.go: |
      package op
      import (
        rbacv1 "k8s.io/api/rbac/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
        api "example.com/op/api/v1"
        build "example.com/op/build"
      )
      func role(shop *api.Shop) *rbacv1.ClusterRole {
        role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: "shop"}}
        build.Adopt(&role.ObjectMeta, shop) // here
        return role
      }
    build/adopt.go: |
      package build
      import (
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
        api "example.com/op/api/v1"
      )
      func Adopt(meta *metav1.ObjectMeta, shop *api.Shop) {
        meta.OwnerReferences = append(meta.OwnerReferences, *metav1.NewControllerRef(shop, api.ShopKind))
      }
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: shops.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Shop, plural: shops}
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
                  required: [range]
                  properties:
                    replicas: {type: integer, maximum: 5}
                    range: {type: string}
    api/v1/types.go: |
      // +groupName=example.com
      package v1
      import (
        "net/netip"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      )
      type Shop struct {
        metav1.ObjectMeta `json:"metadata"`
        Spec ShopSpec `json:"spec"`
      }
      type ShopSpec struct {
        Size int `json:"replicas,omitempty"`
        Range Range `json:"range"`
      }
      type Range struct{ netip.Prefix }

- id: go-owner-helper-checks-scope
  why: The helper asks the cluster for the scope first.
  label: model-labelled
  verdict: accept
  head:
    op.go: |
      package op
      import (
        appsv1 "k8s.io/api/apps/v1"
        rbacv1 "k8s.io/api/rbac/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      )
      func adopt(owner *appsv1.Deployment, object Object) {
        if isNamespaced, _ := mapper.IsObjectNamespaced(object); !isNamespaced { return }
        object.SetOwnerReferences([]metav1.OwnerReference{{Kind: "Deployment", UID: owner.UID}})
      }
      func role(owner *appsv1.Deployment) *rbacv1.ClusterRole {
        role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: "web"}}
        adopt(owner, role)
        return role
      }

- id: go-owner-other-namespace
  why: Both namespaces are constants.
  label: model-labelled
  verdict: reject
  rule: owner-scope
  path: op.go
  line: 11
  head:
    op.go: |
      package op
      import (
        appsv1 "k8s.io/api/apps/v1"
        corev1 "k8s.io/api/core/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
        ctrl "sigs.k8s.io/controller-runtime"
      )
      func own() error {
        owner := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "web", Namespace: "shop"}}
        secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "web", Namespace: metav1.NamespaceSystem}}
        return ctrl.SetControllerReference(owner, secret, scheme) // here
      }

- id: go-owner-any-namespace
  why: The owner is a parameter, and the namespace of the dependent is a constant.
  label: model-labelled
  verdict: reject
  rule: owner-scope
  path: op.go
  line: 10
  at_most: warning
  at_least: warning
  head:
    op.go: |
      package op
      import (
        appsv1 "k8s.io/api/apps/v1"
        corev1 "k8s.io/api/core/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      )
      func settings(owner *appsv1.Deployment) *corev1.ConfigMap {
        return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
          Namespace: "kube-system",
          OwnerReferences: []metav1.OwnerReference{{Kind: "Deployment", UID: owner.UID}}, // here
        }}
      }

- id: go-immutable-labels-elsewhere
  why: Only the file of the helper changes.
  label: model-labelled
  verdict: reject
  rule: immutable-field
  path: build/labels.go
  line: 4
  at_most: warning
  at_least: warning
  base:
    go.mod: |
      module example.com/op
    op.go: |
      package op
      import (
        appsv1 "k8s.io/api/apps/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
        ctrl "sigs.k8s.io/controller-runtime"
        build "example.com/op/build"
      )
      func reconcile(c Client, web *appsv1.Deployment) {
        ctrl.CreateOrUpdate(ctx, c, web, func() error {
          web.Spec.Selector = &metav1.LabelSelector{MatchLabels: build.Labels(web.Name)}
          return nil
        })
      }
    build/labels.go: |
      package build
      func Labels(name string) map[string]string {
        labels := map[string]string{"app": name}
        labels["tier"] = "web"
        return labels
      }
  head:
    go.mod: |
      module example.com/op
    op.go: |
      package op
      import (
        appsv1 "k8s.io/api/apps/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
        ctrl "sigs.k8s.io/controller-runtime"
        build "example.com/op/build"
      )
      func reconcile(c Client, web *appsv1.Deployment) {
        ctrl.CreateOrUpdate(ctx, c, web, func() error {
          web.Spec.Selector = &metav1.LabelSelector{MatchLabels: build.Labels(web.Name)}
          return nil
        })
      }
    build/labels.go: |
      package build
      func Labels(name string) map[string]string {
        labels := map[string]string{"app": name}
        labels["tier"] = "frontend" // here
        return labels
      }

- id: go-immutable-argument
  why: The caller passes another role to the builder.
  label: model-labelled
  verdict: reject
  rule: immutable-field
  path: op.go
  line: 9
  at_most: warning
  at_least: warning
  base:
    op.go: |
      package op
      import (
        rbacv1 "k8s.io/api/rbac/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      )
      func binding(name, role string) *rbacv1.RoleBinding {
        return &rbacv1.RoleBinding{ObjectMeta: metav1.ObjectMeta{Name: name}, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: role}}
      }
      func create(c Client) { c.Create(ctx, binding("web", "view")) }
  head:
    op.go: |
      package op
      import (
        rbacv1 "k8s.io/api/rbac/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      )
      func binding(name, role string) *rbacv1.RoleBinding {
        return &rbacv1.RoleBinding{ObjectMeta: metav1.ObjectMeta{Name: name}, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: role}}
      }
      func create(c Client) { c.Create(ctx, binding("web", "edit")) } // here

- id: go-immutable-renamed-object
  why: The new selector belongs to a new object.
  label: model-labelled
  verdict: accept
  base:
    op.go: |
      package op
      import (
        appsv1 "k8s.io/api/apps/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      )
      func web() *appsv1.Deployment {
        selector := &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}
        return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "web"}, Spec: appsv1.DeploymentSpec{Selector: selector}}
      }
  head:
    op.go: |
      package op
      import (
        appsv1 "k8s.io/api/apps/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      )
      func web() *appsv1.Deployment {
        selector := &metav1.LabelSelector{MatchLabels: map[string]string{"app": "shop"}}
        return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "shop"}, Spec: appsv1.DeploymentSpec{Selector: selector}}
      }

- id: go-immutable-only-on-create
  why: The selector is set only if the object has none.
  label: model-labelled
  verdict: accept
  base:
    op.go: |
      package op
      import (
        appsv1 "k8s.io/api/apps/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      )
      func adapt(web *appsv1.Deployment) {
        if web.Spec.Selector == nil {
          web.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}
        }
      }
  head:
    op.go: |
      package op
      import (
        appsv1 "k8s.io/api/apps/v1"
        metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      )
      func adapt(web *appsv1.Deployment) {
        if web.Spec.Selector == nil {
          web.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": "shop"}}
        }
      }

- id: go-toleration-after-loop
  why: A loop creates the pod spec, to which two tolerations are then appended.
  label: model-labelled
  verdict: reject
  rule: toleration-mismatch
  path: op.go
  line: 5
  head:
    op.go: |
      package op
      import corev1 "k8s.io/api/core/v1"
      func pod(names []string) (pod corev1.Pod) {
        for _, name := range names { pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: name}) }
        pod.Spec.Tolerations = append(pod.Spec.Tolerations, corev1.Toleration{Key: "noderole.kubernetes.io/master"}) // here
        pod.Spec.Tolerations = append(pod.Spec.Tolerations, corev1.Toleration{Key: "CriticalAddonsOnly"})
        return pod
      }

- id: go-value-ephemeral-container
  why: The container is added through its subresource.
  label: model-labelled
  verdict: accept
  head:
    op.go: |
      package op
      import corev1 "k8s.io/api/core/v1"
      func debug(pod *corev1.Pod) {
        pod.Spec.EphemeralContainers = append(pod.Spec.EphemeralContainers, corev1.EphemeralContainer{TargetContainerName: "a"})
      }
