# kubeadm has tainted its control plane with `control-plane` alone since 1.25.
taints:
- {key: node-role.kubernetes.io/control-plane, replaces: node-role.kubernetes.io/master}

# `kubeadm --patches` reads files named target[suffix][+patchtype].extension.
patches:
- "**/*+{strategic,merge,json}.{yaml,json}"
- "**/patches/{etcd,kube-apiserver,kube-controller-manager,kube-scheduler,kubeletconfiguration,corednsdeployment}*.{yaml,json}"
