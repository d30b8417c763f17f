# The components that initialize a node, and the `NoSchedule` taint that a new node has until they run.
always: true

startup-taints:
# kubernetes/kubernetes pkg/kubelet/kubelet_node_status.go sets it with `--cloud-provider=external`.
- key: node.cloudprovider.kubernetes.io/uninitialized
  value: "true"
  component: cloud controller manager
  images: [cloud-controller-manager, cloud-node-manager, cloud-provider-vsphere, cloud-provider-vsphere/cpi/release/manager]
  # It may manage another cluster, or run without its node controller.
  unlessFlags: [--kubeconfig, --controllers]
# kubernetes/kubernetes plugin/pkg/admission/nodetaint sets it. pkg/controller/daemon/util tolerates only `NoExecute`.
- key: node.kubernetes.io/not-ready
  component: network plugin
  images: [/amazon-k8s-cni, /antrea-agent-ubuntu, calico/node, cilium/cilium, /flannel, /kindnet, /kindnetd, /weave-kube]
