# Built-in kinds at the boundaries of create validation.

- id: create-pod-1
  why: The server rejects `spec.securityContext.seccompProfile.type`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}}
      spec: {containers: [{name: a, image: a, stdin: true}], securityContext: {seccompProfile: {type: RuntimeDefault}}}

- id: create-pod-2
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, annotations: {seccomp.security.alpha.kubernetes.io/pod: docker/default}}
      spec: {containers: [{name: a, image: a, stdin: true}], securityContext: {seccompProfile: {type: RuntimeDefault}}}

- id: create-pod-3
  why: The server rejects `spec.containers[0].securityContext.seccompProfile.localhostProfile`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, annotations: {container.seccomp.security.alpha.kubernetes.io/a: localhost/x}}
      spec: {containers: [{name: a, image: a, securityContext: {seccompProfile: {type: Localhost, localhostProfile: z}}}]}

- id: create-pod-4
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, annotations: {container.seccomp.security.alpha.kubernetes.io/a: localhost/x}}
      spec: {containers: [{name: a, image: a, securityContext: {seccompProfile: {type: Localhost, localhostProfile: x}}}]}

- id: create-pod-5
  why: The server rejects `spec.containers[0].securityContext.appArmorProfile.type`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}
      spec: {containers: [{name: a, image: a, securityContext: {appArmorProfile: {type: RuntimeDefault}}}]}

- id: create-pod-6
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}
      spec: {containers: [{name: a, image: a, stdin: true}], securityContext: {appArmorProfile: {type: RuntimeDefault}}}

- id: create-pod-7
  why: The server rejects `spec.containers[0].securityContext.appArmorProfile.type`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, annotations: {container.apparmor.security.beta.kubernetes.io/a: ''}}
      spec: {containers: [{name: a, image: a, securityContext: {appArmorProfile: {type: RuntimeDefault}}}]}

- id: create-pod-8
  why: The server rejects `spec.containers[0].securityContext.appArmorProfile.type`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, annotations: {container.apparmor.security.beta.kubernetes.io/a: ''}}
      spec: {containers: [{name: a, image: a, stdin: true}], securityContext: {appArmorProfile: {type: RuntimeDefault}}}

- id: create-pod-9
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, annotations: {container.apparmor.security.beta.kubernetes.io/a: localhost/}}
      spec: {containers: [{name: a, image: a}]}

- id: create-pod-10
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}
      spec: {containers: [{name: a, image: a, stdin: true}], os: {name: windows}}

- id: create-deployment-1
  why: The server rejects `spec.template.spec.securityContext.seccompProfile.type`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}, annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}}, spec: {containers: [{name: a, image: a, stdin: true}], securityContext: {seccompProfile: {type: RuntimeDefault}}}}}

- id: create-deployment-2
  why: The server rejects `spec.template.spec.containers[0].securityContext.appArmorProfile.type`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}, annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}, spec: {containers: [{name: a, image: a, securityContext: {appArmorProfile: {type: RuntimeDefault}}}]}}}

- id: create-deployment-3
  why: The server rejects `spec.template.spec.containers[0].securityContext.appArmorProfile.type`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}, annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}, spec: {containers: [{name: a, image: a, stdin: true}], securityContext: {appArmorProfile: {type: RuntimeDefault}}}}}

- id: create-pod-11
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], hostAliases: [{ip: '::ffff:1.2.3.04'}]}

- id: create-pod-12
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], hostAliases: [{ip: '00001::1'}]}

- id: create-pod-13
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], hostIPC: true, securityContext: {sysctls: [{name: fs.mqueuex, value: '1'}]}}

- id: create-pod-14
  why: The server rejects `spec.securityContext.windowsOptions.runAsUserName`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], securityContext: {windowsOptions: {runAsUserName: .a\b}}}

- id: create-pod-15
  why: The server rejects `spec.securityContext.windowsOptions.runAsUserName`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], securityContext: {windowsOptions: {runAsUserName: \b}}}

- id: create-pod-16
  why: The server rejects `spec.securityContext.windowsOptions.runAsUserName`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], securityContext: {windowsOptions: {runAsUserName: 'a:b\b'}}}

- id: create-pod-17
  why: The server rejects `spec.securityContext.windowsOptions.runAsUserName`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], securityContext: {windowsOptions: {runAsUserName: aaaaaaaaaaaaaaaa bb\b}}}

- id: create-pod-18
  why: The server rejects `spec.resources`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], os: {name: windows}, resources: {limits: {cpu: 1}}}

- id: create-pod-19
  why: The server rejects `spec.resources.claims`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], resources: {claims: []}}

- id: create-pod-20
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, restartPolicy: Never}]}

- id: create-pod-21
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, restartPolicy: ''}]}

- id: create-pod-22
  why: The server rejects `spec.resources.requests`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, resources: {requests: {cpu: 2}}}], resources: {limits: {cpu: 1}}}

- id: create-pod-23
  why: The server rejects `spec.resources.requests[cpu]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, resources: {limits: {cpu: 2}}}], resources: {requests: {cpu: 1}}}

- id: create-pod-24
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], volumes: [{name: v, image: {reference: a}}]}

- id: create-pod-25
  why: The server rejects `spec.volumes[0].azureDisk.diskURI`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], volumes: [{name: v, azureDisk: {diskName: a, diskURI: b}}]}

- id: create-pod-26
  why: The server rejects `spec.volumes[0].azureDisk.diskURI`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], volumes: [{name: v, azureDisk: {diskName: a, diskURI: b, kind: Managed}}]}

- id: create-pod-27
  why: The server rejects `spec.volumes[0].azureDisk.cachingMode`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], volumes: [{name: v, azureDisk: {diskName: a, diskURI: /subscriptions/a, kind: Managed, cachingMode: ''}}]}

- id: create-pod-28
  why: The server rejects `spec.volumes[0].quobyte.registry`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], volumes: [{name: v, quobyte: {registry: a, volume: b}}]}

- id: create-pod-29
  why: The server rejects `spec.volumes[0].flexVolume.options[kubernetes.io/a]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], volumes: [{name: v, flexVolume: {driver: a, options: {kubernetes.io/a: b}}}]}

- id: create-pod-30
  why: The server rejects `spec.volumes[0].flexVolume.options[x.k8s.io]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], volumes: [{name: v, flexVolume: {driver: a, options: {x.k8s.io: b}}}]}

- id: create-pod-31
  why: The server rejects `spec.volumes[0].storageos.secretRef.name`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], volumes: [{name: v, storageos: {volumeName: a, secretRef: {}}}]}

- id: create-pod-32
  why: The server rejects `spec.volumes[0].iscsi.iqn`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], volumes: [{name: v, iscsi: {targetPortal: a, iqn: 'iqn.abcd-ef.x:y', lun: 0}}]}

- id: create-pod-33
  why: The server rejects `spec.volumes[0].iscsi.iqn`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], volumes: [{name: v, iscsi: {targetPortal: a, iqn: 'iqn.2001-04.x.y:y z', lun: 0}}]}

- id: create-pod-34
  why: The server rejects `spec.topologySpreadConstraints[0][1]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [app, app]}]}

- id: create-pod-35
  why: The server rejects `spec.topologySpreadConstraints[0][0]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {b: a}, matchExpressions: [{key: b, operator: Exists}]}, matchLabelKeys: [b]}]}

- id: create-pod-36
  why: The server rejects `spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0][1]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {app: a}}
      spec: {containers: [{name: a, image: a}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {}, matchLabelKeys: [app, app]}]}}}

- id: create-deployment-4
  why: The server rejects `spec.template.spec.containers[0].env[0].valueFrom.resourceFieldRef.divisor`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {volumes: [{name: v}, {name: w, persistentVolumeClaim: {claimName: a}}], containers: [{name: a, image: a, env: [{name: a, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1e3"}}}]}]}}}

- id: create-deployment-6
  why: The server rejects `spec.template.spec.containers[0].lifecycle.preStop.sleep`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {volumes: [{name: v}, {name: w, persistentVolumeClaim: {claimName: a}}], containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 1}}}}], terminationGracePeriodSeconds: -1}}}

- id: create-deployment-7
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {volumes: [{name: v}, {name: w, persistentVolumeClaim: {claimName: a}}], containers: [{name: a, image: a, resources: {limits: {memory: 9Ei}, requests: {memory: 10Ei}}}]}}}

- id: create-deployment-8
  why: The server rejects it.
  verdict: reject
  rule: schema
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {volumes: [{name: v}, {name: w, persistentVolumeClaim: {claimName: a}}], containers: [{name: a, image: a, resources: {limits: {cpu: '1
      
                      '}}}]}}}

- id: create-deployment-9
  why: The server rejects `spec.template.spec.containers[0].securityContext.procMount`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {volumes: [{name: v}, {name: w, persistentVolumeClaim: {claimName: a}}], containers: [{name: a, image: a, securityContext: {procMount: ''}}]}}}

- id: create-deployment-10
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {volumes: [{name: v}, {name: w, persistentVolumeClaim: {claimName: a}}], containers: [{name: a, image: a, restartPolicy: Always}]}}}

- id: create-deployment-11
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {volumes: [{name: v}, {name: w, persistentVolumeClaim: {claimName: a}}], containers: [{name: a, image: a, restartPolicy: ''}]}}}

- id: create-deployment-12
  why: The server rejects `spec.template.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0][0]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {volumes: [{name: v}, {name: w, persistentVolumeClaim: {claimName: a}}], containers: [{name: a, image: a, stdin: true}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {matchLabels: {a: b}, matchExpressions: [{key: a, operator: Exists}]}, matchLabelKeys: [a]}]}}}}}

- id: create-configmap-1
  why: The server rejects `metadata.ownerReferences`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: a, ownerReferences: [{apiVersion: /v1, kind: Event, name: a, uid: a}]}

- id: create-service-1
  why: The server rejects `spec.internalTrafficPolicy`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: a}
      spec: {ports: [{port: 80, name: a}], type: ExternalName, externalName: a, internalTrafficPolicy: ''}

- id: create-service-2
  why: The server rejects `spec.ipFamilyPolicy`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: a}
      spec: {ports: [{port: 80, name: a}], ipFamilies: [IPv4, IPv6]}

- id: create-service-3
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: a}
      spec: {ports: [{port: 80, name: a}], ipFamilies: [IPv4, IPv6], clusterIP: None}

- id: create-service-4
  why: The server rejects `spec.ipFamilyPolicy`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: a}
      spec: {ports: [{port: 80, name: a}], ipFamilies: [IPv4, IPv6], clusterIP: None, selector: {a: b}}

- id: create-service-5
  why: The server rejects `spec.ipFamilyPolicy`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: a}
      spec: {ports: [{port: 80, name: a}], ipFamilies: [IPv4, IPv6], ipFamilyPolicy: SingleStack, clusterIP: None}

- id: create-service-6
  why: The server rejects `spec.ipFamilyPolicy`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: a}
      spec: {ports: [{port: 80, name: a}], clusterIP: 10.96.3.3, clusterIPs: [10.96.3.3, 'fd00::1']}

- id: create-service-7
  why: The server rejects `spec.clusterIPs[0]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: a}
      spec: {ports: [{port: 80, name: a}], clusterIP: 10.96.3.3, ipFamilies: [IPv6]}

- id: create-service-8
  why: The server rejects `spec.ipFamilies[0]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: a}
      spec: {ports: [{port: 80, name: a}], ipFamilies: ['']}

- id: create-service-9
  why: The server rejects it.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: a}
      spec: {ports: [{port: 80, nodePort: 31001}], type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 31001}

- id: create-service-10
  why: The server rejects `spec.ports[1].nodePort`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: a}
      spec: {type: NodePort, ports: [{name: a, port: 1, nodePort: 31002}, {name: b, port: 2, nodePort: 31002, protocol: UDP}]}

- id: create-statefulset-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, tty: true}], hostname: A.b}}}

- id: create-statefulset-2
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, tty: true}], subdomain: A.b}}}

- id: create-statefulset-3
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, tty: true}], subdomain: A.b}}, serviceName: a}

- id: create-statefulset-4
  why: The server rejects `spec.template.spec.volumes[0].persistentVolumeClaim.claimName`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, tty: true}], hostIPC: true}}, volumeClaimTemplates: [{spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}

- id: create-statefulset-5
  why: The server rejects `spec.template.spec.volumes[0].name`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, tty: true}], hostIPC: true}}, volumeClaimTemplates: [{metadata: {name: A_b, labels: {a b: c}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}

- id: create-statefulset-6
  why: The server rejects `spec.template.spec.volumes[0].name`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, tty: true}], hostIPC: true}}, volumeClaimTemplates: [{metadata: {name: a.b}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}

- id: create-statefulset-7
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, tty: true}], volumes: [{name: a, secret: {}}]}}, volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}

- id: create-statefulset-8
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: a}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, tty: true}], hostIPC: true}}, volumeClaimTemplates: [{apiVersion: x, kind: z, metadata: {name: a}, status: {phase: x}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}

- id: create-cronjob-1
  why: The server rejects `spec.timeZone`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: utc}

- id: create-cronjob-2
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: UTC}

- id: create-cronjob-3
  why: The server rejects `spec.timeZone`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: local}

- id: create-cronjob-4
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: EST}

- id: create-cronjob-5
  why: The server rejects `spec.timeZone`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: CEST}

- id: create-cronjob-6
  why: The server rejects `spec.timeZone`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: europe/berlin}

- id: create-cronjob-7
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: Etc/GMT+5}

- id: create-cronjob-8
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: US/Pacific}

- id: create-cronjob-9
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: Factory}

- id: create-cronjob-10
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: posix/Europe/Berlin}

- id: create-cronjob-11
  why: The server rejects `spec.timeZone`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: '+01:00'}

- id: create-cronjob-12
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: Europe/Kyiv}

- id: create-cronjob-13
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: America/Coyhaique}

- id: create-cronjob-14
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: posixrules}

- id: create-cronjob-15
  why: The server rejects `spec.timeZone`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: Europe}

- id: create-cronjob-16
  why: The server rejects `spec.timeZone`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: ''}

- id: create-cronjob-17
  why: The server rejects `spec.timeZone`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: Europe/Berlin/}

- id: create-cronjob-18
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: right/UTC}

- id: create-networkpolicy-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: a}
      spec: {ingress: [{from: [{ipBlock: {cidr: 0.0.0.0/0, except: ['::ffff:10.0.0.0/104']}}]}]}

- id: create-persistentvolumeclaim-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: a, annotations: {a: b}}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}, limits: {}}, dataSourceRef: {kind: a, name: '', namespace: C d}}

- id: create-persistentvolumeclaim-2
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: a, annotations: {a: b}}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}, limits: {}}, dataSource: {kind: PersistentVolumeClaim, name: a}, dataSourceRef: {kind: PersistentVolumeClaim, name: b, namespace: c}}

- id: create-persistentvolume-1
  why: The server rejects `spec.cinder.secretRef.namespace`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: a}
      spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1}, cinder: {volumeID: a, secretRef: {name: a}}}

- id: create-persistentvolume-2
  why: The server rejects `spec.azureFile.secretNamespace`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: a}
      spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1}, azureFile: {secretName: a, shareName: b, secretNamespace: ''}}

- id: create-persistentvolume-3
  why: The server rejects `spec.glusterfs.endpointsNamespace`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: a}
      spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1}, glusterfs: {endpoints: a, path: b, endpointsNamespace: A}}

- id: create-persistentvolume-4
  why: The server rejects `spec.iscsi.secretRef.name`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: a}
      spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1}, iscsi: {targetPortal: a, iqn: 'iqn.2001-04.x.y:z', lun: 0, secretRef: {}}}

- id: create-persistentvolume-5
  why: The server rejects `spec.storageos.secretRef.namespace`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: a}
      spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1}, storageos: {volumeName: a, secretRef: {name: a}}}

- id: create-storageclass-1
  why: The server rejects `allowedTopologies[0].matchLabelExpressions`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: a}
      provisioner: a
      allowedTopologies: [{}]

- id: create-storageclass-2
  why: The server rejects `allowedTopologies[0].matchLabelExpressions`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: a}
      provisioner: a
      allowedTopologies: [{}, {}]

- id: create-storageclass-3
  why: The server rejects `allowedTopologies[1].matchLabelExpressions`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: a}
      provisioner: a
      allowedTopologies: [{matchLabelExpressions: [{key: a, values: [b, c]}]}, {matchLabelExpressions: [{key: a, values: [c, b]}]}]

- id: create-csidriver-1
  why: The server rejects `spec.tokenRequests[1].audience`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: storage.k8s.io/v1
      kind: CSIDriver
      metadata: {name: a}
      spec: {tokenRequests: [{audience: ''}, {audience: ''}]}

- id: create-resourcequota-1
  why: The server rejects `spec.hard[storage]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: a}
      spec: {hard: {storage: 1}}

- id: create-namespace-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata: {name: a, labels: {pod-security.kubernetes.io/foo: a}}

- id: create-namespace-2
  why: The server rejects `metadata.labels[pod-security.kubernetes.io/enforce]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata: {name: a, labels: {pod-security.kubernetes.io/enforce: ''}}

- id: create-namespace-3
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata: {name: a, labels: {kubernetes.io/metadata.name: b c}}

- id: create-namespace-4
  why: The server rejects `metadata.labels[pod-security.kubernetes.io/warn-version]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata: {name: a, labels: {pod-security.kubernetes.io/warn-version: '1.30'}}

- id: create-node-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Node
      metadata: {name: a, annotations: {a: b}}
      spec: {podCIDR: 10.0.0.0/24, podCIDRs: [x]}

- id: create-endpointslice-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: a}
      addressType: IPv4
      endpoints: [{addresses: ['::ffff:1.2.3.4']}]

- id: create-endpointslice-2
  why: The server rejects `endpoints[0].addresses[0]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: a}
      addressType: IPv6
      endpoints: [{addresses: ['::ffff:1.2.3.4']}]

- id: create-endpointslice-3
  why: The server rejects `endpoints[0].addresses[0]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: a}
      addressType: IPv6
      endpoints: [{addresses: ['2001:DB8::1']}]

- id: create-endpointslice-4
  why: The server rejects `endpoints[0].hints.forNodes[0].name`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: a}
      addressType: IPv4
      endpoints: [{addresses: [1.2.3.4], hints: {forNodes: [{name: A b}]}}]

- id: create-endpointslice-5
  why: The server rejects `endpoints[0].hints.forZones[1].name`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: a}
      addressType: IPv4
      endpoints: [{addresses: [1.2.3.4], hints: {forZones: [{name: ''}, {name: ''}]}}]

- id: create-validatingwebhookconfiguration-1
  why: The server rejects `webhooks[0].clientConfig.url`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: a}
      webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: 'https://a.invalid/%zz'}}]

- id: create-validatingwebhookconfiguration-2
  why: The server rejects `webhooks[0].clientConfig.url`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: a}
      webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: 'https://[::1/a'}}]

- id: create-validatingwebhookconfiguration-3
  why: The server rejects `webhooks[0].clientConfig.url`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: a}
      webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: 'https://a%20b.invalid/'}}]

- id: create-runtimeclass-1
  why: The server rejects `overhead`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: node.k8s.io/v1
      kind: RuntimeClass
      metadata: {name: a}
      handler: a
      overhead: {podFixed: {hugepages-2Mi: 2Mi}}

- id: create-deviceclass-1
  why: The server rejects `spec.selectors[0].cel.expression`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: {name: a}
      spec: {selectors: [{cel: {expression: a b}}]}

- id: create-deviceclass-2
  why: The server rejects `spec.selectors[0].cel.expression`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: {name: a}
      spec: {selectors: [{cel: {expression: foo == 1}}]}

- id: create-deviceclass-3
  why: The server rejects `spec.config[0].opaque.parameters`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: {name: a}
      spec: {config: [{opaque: {driver: a, parameters: 1}}]}

- id: create-resourceclaim-1
  why: The server rejects `spec.devices.constraints[0].requests[0]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaim
      metadata: {name: a}
      spec: {devices: {requests: [{name: a, firstAvailable: [{name: b, deviceClassName: a}]}], constraints: [{requests: [a/c], matchAttribute: a/b}]}}

- id: create-resourceclaim-2
  why: The server rejects `spec.devices.constraints[0].requests[0]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaim
      metadata: {name: a}
      spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}], constraints: [{requests: [a/b], matchAttribute: a/b}]}}

- id: create-poddisruptionbudget-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: a, finalizers: [a]}
      spec: {minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: web}}}

- id: create-pod-37
  why: The server rejects `spec.resources.requests`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a}
      spec: {containers: [{name: a, image: a}], resources: {limits: {memory: 1Gi}}, initContainers: [{name: b, image: a, restartPolicy: Always, resources: {limits: {memory: 2Gi}}}]}

- id: create-deployment-13
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a}
      spec: {template: {metadata: {labels: {a: null}}, spec: {containers: [{name: a, image: a}]}}, selector: {matchExpressions: [{key: a, operator: Exists}]}}

- id: create-deployment-14
  why: The server rejects `spec.template.metadata.labels`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a}
      spec: {template: {metadata: {labels: {a: null}}, spec: {containers: [{name: a, image: a}]}}, selector: {matchExpressions: [{key: a, operator: DoesNotExist}]}}

- id: create-service-11
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: a}
      spec: {ports: [{port: 80}], type: ExternalName, externalName: a, ipFamilies: []}

- id: create-service-12
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: a}
      spec: {ports: [{port: 80}], clusterIP: None, ipFamilyPolicy: RequireDualStack}

- id: create-service-13
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: a}
      spec: {ports: [{port: 80}], clusterIP: None, selector: {}, ipFamilies: [IPv4, IPv6]}

- id: create-servicecidr-1
  why: The server rejects `spec.cidrs[0]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: networking.k8s.io/v1
      kind: ServiceCIDR
      metadata: {name: a}
      spec: {cidrs: [010.0.0.0/24]}

- id: create-servicecidr-2
  why: The server rejects `spec.cidrs[0]`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: networking.k8s.io/v1
      kind: ServiceCIDR
      metadata: {name: a}
      spec: {cidrs: ['2001:DB8::/112']}

- id: create-pod-100
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a}
      spec: {containers: [{name: a, image: a, tty: true}], volumes: [{name: A b, image: {reference: a}}]}

- id: create-pod-102
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a}
      spec: {containers: [{name: a, image: a, tty: true}], volumes: [{name: v, image: {reference: a}, secret: {}}]}

- id: create-pod-103
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a}
      spec: {containers: [{name: a, image: a, tty: true}], volumes: [{name: v, image: {}}, {name: v}]}

- id: create-pod-104
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: a}
      spec: {containers: [{name: a, image: a, volumeMounts: [{name: v, mountPath: /a}]}], volumes: [{name: v, image: {reference: a}}]}

- id: create-persistentvolume-113
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: a}
      spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1}, flexVolume: {driver: a}}

- id: create-persistentvolume-114
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    object.yaml: |
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: a}
      spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1}, flexVolume: {driver: a}, nfs: {server: a, path: /}}

- id: create-webhook-condition-from-the-root
  why: A leading dot names a variable from the root scope.
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    app.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: shop}
      webhooks:
      - name: shop.example.com
        admissionReviewVersions: [v1]
        sideEffects: None
        clientConfig: {url: "https://example.com"}
        matchConditions: [{name: real, expression: "!.request.dryRun"}]

- id: create-crd-items-is-text
  why: The server drops `items` that is no schema, and then finds it missing.
  verdict: reject
  label: kube-apiserver v1.34.3
  head:
    app.yaml: |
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
            openAPIV3Schema: {type: object, properties: {spec: {type: array, items: string}}}

- id: error-in-a-bare-item-of-a-typed-list
  verdict: reject
  rule: schema
  line: 5
  label: kube-apiserver v1.34.3
  head:
    app.yaml: |
      apiVersion: v1
      kind: ConfigMapList
      items:
      - metadata: {name: web}
        dta: {mode: blue}

- id: typed-list-as-the-server-writes-it
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    app.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata: {name: shop}
      ---
      apiVersion: v1
      kind: ConfigMapList
      metadata: {}
      items:
      - metadata: {name: web}

- id: review-with-no-name
  verdict: accept
  label: kube-apiserver v1.34.3
  head:
    app.yaml: |
      apiVersion: authorization.k8s.io/v1
      kind: SelfSubjectAccessReview
      spec:
        resourceAttributes: {verb: list, resource: pods}
