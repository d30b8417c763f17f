apiVersion: networkaddonsoperator.network.kubevirt.io/v1
kind: NetworkAddonsConfig
metadata:
  name: cluster
  ownerReferences:
  - apiVersion: hco.kubevirt.io/v1beta1
    kind: HyperConverged
    name: kubevirt
    uid: 0d6f3a9e-7c41-4b58-9e22-5a1c8b7d3f60
spec:
  linuxBridge: {}
