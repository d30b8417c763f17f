# Built-in kinds at the boundaries of update validation.

- id: update-statefulset-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: web}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: web}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{metadata: {name: a, generation: 0}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}

- id: update-job-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}], hostIPC: false}, metadata: {}}, manualSelector: true}

- id: update-job-2
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}], hostIPC: false}, metadata: {labels: {a: b}}}, manualSelector: true, selector: {}, suspend: true}
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}], hostIPC: false}, metadata: {}}, manualSelector: true, selector: {}, suspend: true}

- id: update-job-3
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}], hostIPC: false}, metadata: {}}, completionMode: Indexed}
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}], hostIPC: false}, metadata: {}}, completionMode: Indexed, parallelism: 2}

- id: update-job-4
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}], hostnameOverride: a}}}

- id: update-job-5
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: 'A:latest'}]}}}
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: 'A:latest', imagePullPolicy: IfNotPresent}]}}}

- id: update-job-6
  why: The server rejects `spec.template`.
  verdict: reject
  rule: immutable-field
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: A}]}}}
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: A, imagePullPolicy: Always}]}}}

- id: update-job-7
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: IMAGE_web}]}}}
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: IMAGE_web, imagePullPolicy: IfNotPresent}]}}}

- id: update-job-8
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, resources: {limits: {cpu: null}}}]}}}
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, resources: {limits: {cpu: 0}}}]}}}

- id: update-job-9
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, lifecycle: {stopSignal: SIGTERM}}]}}}

- id: update-job-10
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, args: [null]}]}}}
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, args: ['']}]}}}

- id: update-job-11
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, livenessProbe: {httpGet: {port: 1, httpHeaders: [{name: a}]}}}]}}}
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, livenessProbe: {httpGet: {port: 1, httpHeaders: [{name: a, value: ''}]}}}]}}}

- id: update-job-12
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: web}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, restartPolicyRules: [{action: Restart}]}]}}}

- id: update-pod-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {a: b}}
      spec: {containers: [{name: a, image: a, tty: false}], terminationGracePeriodSeconds: -1}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {a: b}}
      spec: {containers: [{name: a, image: a, tty: false}], terminationGracePeriodSeconds: 1}

- id: update-pod-2
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {a: b}}
      spec: {containers: [{name: a, image: a, tty: false}], resources: {limits: {cpu: 1}}}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {a: b}}
      spec: {containers: [{name: a, image: a, tty: false}], resources: {limits: {cpu: 1}, requests: {cpu: 1}}}

- id: update-service-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80}], selector: {a: b}}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, ipFamilies: [IPv4]}

- id: update-service-2
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80}], selector: {a: b}}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, ipFamilyPolicy: PreferDualStack}

- id: update-service-3
  why: The server rejects `spec.clusterIPs`.
  verdict: reject
  rule: immutable-field
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80}], selector: {a: b}}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, clusterIPs: [None]}

- id: update-service-4
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, clusterIP: 10.96.9.1}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, clusterIPs: [10.96.9.1]}

- id: update-service-5
  why: The server rejects `spec.clusterIPs`.
  verdict: reject
  rule: immutable-field
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, clusterIP: 10.96.9.2}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, clusterIPs: [10.96.9.3]}

- id: update-service-6
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, clusterIP: 10.96.9.4, clusterIPs: [10.96.9.4]}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, clusterIP: '', clusterIPs: [10.96.9.4]}

- id: update-service-7
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, nodePort: 31101}], selector: {a: b}, type: NodePort}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, nodePort: 31101}], selector: {a: b}, type: ClusterIP}

- id: update-service-8
  why: The server rejects `spec.ports[0].nodePort`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, nodePort: 31102}], selector: {a: b}, type: NodePort}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, nodePort: 31103}], selector: {a: b}, type: ClusterIP}

- id: update-service-9
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, type: NodePort, externalTrafficPolicy: Local}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, externalTrafficPolicy: Local}

- id: update-service-10
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, type: NodePort}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, externalTrafficPolicy: Cluster}

- id: update-service-11
  why: The server rejects `spec.externalTrafficPolicy`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, type: NodePort}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, externalTrafficPolicy: Local}

- id: update-service-12
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, type: LoadBalancer, loadBalancerClass: a/b}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, loadBalancerClass: a/b}

- id: update-service-13
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, type: LoadBalancer}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, allocateLoadBalancerNodePorts: true}

- id: update-service-14
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, type: LoadBalancer, allocateLoadBalancerNodePorts: false}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, type: NodePort, allocateLoadBalancerNodePorts: false}

- id: update-service-15
  why: The server rejects `spec.LoadBalancerSourceRanges`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, type: LoadBalancer, loadBalancerSourceRanges: [1.0.0.0/8]}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, loadBalancerSourceRanges: [1.0.0.0/8]}

- id: update-service-16
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 31104}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, type: LoadBalancer, healthCheckNodePort: 31104}

- id: update-service-17
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, clusterIP: 10.96.9.5}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, clusterIP: 10.96.9.5, type: ExternalName, externalName: a}

- id: update-service-18
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, clusterIP: None}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, clusterIP: None, type: ExternalName, externalName: a}

- id: update-service-19
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, ipFamilies: [IPv4], ipFamilyPolicy: SingleStack}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, ipFamilies: [IPv4], ipFamilyPolicy: SingleStack, type: ExternalName, externalName: a}

- id: update-service-20
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80}], selector: {a: b}}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, ipFamilyPolicy: SingleStack, type: ExternalName, externalName: a}

- id: update-service-21
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, type: ExternalName, externalName: a}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, externalName: a}

- id: update-service-22
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, externalIPs: [1.2.3.4], externalTrafficPolicy: Local}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, externalTrafficPolicy: Local}

- id: update-service-23
  why: The server rejects `spec.clusterIPs[0]`.
  verdict: reject
  rule: immutable-field
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, clusterIP: None}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, clusterIP: '', type: NodePort}

- id: update-service-24
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, sessionAffinity: ClientIP}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, sessionAffinity: None}

- id: update-service-25
  why: The server rejects `spec.loadBalancerClass`.
  verdict: reject
  rule: immutable-field
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, type: LoadBalancer, loadBalancerClass: a/b}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, type: LoadBalancer, loadBalancerClass: null}

- id: update-service-26
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, clusterIP: 10.96.9.6}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, name: a}], selector: {a: b}, clusterIP: 10.96.9.6, type: NodePort}

- id: update-service-28
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {clusterIP: None}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {clusterIP: ''}

- id: update-service-29
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 1}]}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 1, name: a}, {port: 1, name: b, protocol: UDP}]}

- id: update-service-30
  why: The server rejects `spec.ports`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 1}]}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: []}

- id: update-service-31
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 1, name: a}]}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 2, name: a}]}

- id: update-service-32
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: NodePort, ports: [{port: 1, name: a, nodePort: 31105}]}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: NodePort, ports: [{port: 1, name: a}, {port: 2, name: b, nodePort: 31105}]}

- id: update-secret-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Secret
      metadata: {name: web}
      type: kubernetes.io/tls
      stringData: {tls.crt: a, tls.key: b}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Secret
      metadata: {name: web}
      type: kubernetes.io/tls
      stringData: {tls.crt: a}

- id: update-persistentvolumeclaim-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: web}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  head:
    object.yaml: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: web}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: VolumeSnapshot, name: b}}

- id: update-ingress-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, annotations: {kubernetes.io/ingress.class: a}}
      spec: {rules: [{}]}
  head:
    object.yaml: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, annotations: {kubernetes.io/ingress.class: a}}
      spec: {rules: [{}], ingressClassName: b}

- id: update-cronjob-1
  why: The server rejects `spec.timeZone`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: web}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily'}
  head:
    object.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: web}
      spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, schedule: '@daily', timeZone: x}

- id: update-storageclass-1
  why: The server rejects `reclaimPolicy`.
  verdict: reject
  rule: immutable-field
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: web}
      provisioner: a
  head:
    object.yaml: |
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: web}
      provisioner: a
      reclaimPolicy: ''

- id: update-validatingwebhookconfiguration-1
  why: The server rejects `webhooks[0].admissionReviewVersions`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: web}
      webhooks: [{name: a.b.c, failurePolicy: Ignore, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b}}, sideEffects: None}]
  head:
    object.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: web}
      webhooks: [{name: a.b.c, failurePolicy: Ignore, admissionReviewVersions: [v2], clientConfig: {service: {name: a, namespace: b}}, sideEffects: None}]

- id: update-validatingwebhookconfiguration-2
  why: The server rejects `webhooks[0].sideEffects`.
  verdict: reject
  rule: invalid-value
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: web}
      webhooks: [{name: a.b.c, failurePolicy: Ignore, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b}}, sideEffects: None}]
  head:
    object.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: web}
      webhooks: [{name: a.b.c, failurePolicy: Ignore, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b}}, sideEffects: Some}]

- id: update-validatingwebhookconfiguration-3
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: web}
      webhooks: [{name: a.b.c, failurePolicy: Ignore, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b}}, sideEffects: None}]
  head:
    object.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: web}
      webhooks: [{name: a.b.c, failurePolicy: Ignore, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b}}, sideEffects: NoneOnDryRun}]

- id: update-validatingadmissionpolicybinding-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: web}
      spec: {policyName: a, validationActions: [Deny]}
  head:
    object.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: web}
      spec: {policyName: b, validationActions: [Audit]}

- id: update-apiservice-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: apiregistration.k8s.io/v1
      kind: APIService
      metadata: {name: v1.web.example.com}
      spec: {version: v1, group: web.example.com, groupPriorityMinimum: 1, versionPriority: 1}
  head:
    object.yaml: |
      apiVersion: apiregistration.k8s.io/v1
      kind: APIService
      metadata: {name: v1.web.example.com}
      spec: {version: v1, group: web.example.com, groupPriorityMinimum: 1, versionPriority: 2}

- id: update-prioritylevelconfiguration-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: PriorityLevelConfiguration
      metadata: {name: web}
      spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}
  head:
    object.yaml: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: PriorityLevelConfiguration
      metadata: {name: web}
      spec: {type: Limited, limited: {limitResponse: {type: Reject}}}

- id: update-prioritylevelconfiguration-2
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: PriorityLevelConfiguration
      metadata: {name: web}
      spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
  head:
    object.yaml: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: PriorityLevelConfiguration
      metadata: {name: web}
      spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}

- id: update-prioritylevelconfiguration-3
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: PriorityLevelConfiguration
      metadata: {name: web}
      spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {queues: 32}}}}
  head:
    object.yaml: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: PriorityLevelConfiguration
      metadata: {name: web}
      spec: {type: Limited, limited: {limitResponse: {type: Reject}}}

- id: update-flowschema-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: FlowSchema
      metadata: {name: web}
      spec: {priorityLevelConfiguration: {name: a}}
  head:
    object.yaml: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: FlowSchema
      metadata: {name: web}
      spec: {priorityLevelConfiguration: {name: b}}

- id: update-namespace-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata: {name: web}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata: {name: web}
      spec: {finalizers: [a]}

- id: update-node-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Node
      metadata: {name: web}
      spec: {podCIDRs: [10.0.0.0/24]}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Node
      metadata: {name: web}
      spec: {podCIDRs: [10.0.1.0/24]}

- id: update-node-2
  why: The server rejects `spec.externalID`.
  verdict: reject
  rule: immutable-field
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Node
      metadata: {name: web}
      spec: {}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Node
      metadata: {name: web}
      spec: {externalID: a}

- id: update-node-3
  why: The server rejects `spec.podCIDRs`.
  verdict: reject
  rule: immutable-field
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Node
      metadata: {name: web}
      spec: {podCIDR: 10.0.0.0/24, podCIDRs: [10.0.0.0/24]}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Node
      metadata: {name: web}
      spec: {podCIDR: 10.0.1.0/24, podCIDRs: [10.0.0.0/24]}

- id: update-replicationcontroller-1
  why: The server rejects `spec.template.metadata.labels`.
  verdict: reject
  rule: immutable-field
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: ReplicationController
      metadata: {name: web}
      spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}
  head:
    object.yaml: |
      apiVersion: v1
      kind: ReplicationController
      metadata: {name: web}
      spec: {template: {metadata: {labels: {a: c}}, spec: {containers: [{name: a, image: a}]}}}

- id: update-replicationcontroller-2
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: ReplicationController
      metadata: {name: web}
      spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}
  head:
    object.yaml: |
      apiVersion: v1
      kind: ReplicationController
      metadata: {name: web}
      spec: {template: {metadata: {labels: {a: b, c: d}}, spec: {containers: [{name: a, image: a}]}}}

- id: update-certificatesigningrequest-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: certificates.k8s.io/v1
      kind: CertificateSigningRequest
      metadata: {name: web}
      spec: {request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlIS01IRUNBUUF3RHpFTk1Bc0dBMVVFQXd3RWMyaHZjREJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSApBMElBQkI1R2RlbWRqbmNobU4rSS94V0xhMkNCZzVYelhKOTlOWEdIQXRMajVLNytFbFB1TW1VM1lTclBleXE2CitVWENkRlF2K0xtd0Mvanl3RW5zSzFCaW5sK2dBREFLQmdncWhrak9QUVFEQWdOSkFEQkdBaUVBdEFZd2Rlb1IKMXRnWTBGQXBzd3FOaW1WSE5sNEtFdHh1Y1kzUStlM09weW9DSVFETnNIOGhaK2tmOElKYTJsSFhCckZWQkE4ZQpRREtvaWMrU3cxVDVDV01YTGc9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K, signerName: a.b/c, usages: [any]}
  head:
    object.yaml: |
      apiVersion: certificates.k8s.io/v1
      kind: CertificateSigningRequest
      metadata: {name: web}
      spec: {request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlIS01IRUNBUUF3RHpFTk1Bc0dBMVVFQXd3RWMyaHZjREJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSApBMElBQkI1R2RlbWRqbmNobU4rSS94V0xhMkNCZzVYelhKOTlOWEdIQXRMajVLNytFbFB1TW1VM1lTclBleXE2CitVWENkRlF2K0xtd0Mvanl3RW5zSzFCaW5sK2dBREFLQmdncWhrak9QUVFEQWdOSkFEQkdBaUVBdEFZd2Rlb1IKMXRnWTBGQXBzd3FOaW1WSE5sNEtFdHh1Y1kzUStlM09weW9DSVFETnNIOGhaK2tmOElKYTJsSFhCckZWQkE4ZQpRREtvaWMrU3cxVDVDV01YTGc9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K, signerName: x, usages: [any]}

- id: update-deployment-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {replicas: 3, minReadySeconds: 10, progressDeadlineSeconds: 300, revisionHistoryLimit: 2, strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}, selector: {matchLabels: {app: web}, matchExpressions: [{key: tier, operator: In, values: [front]}]}, template: {metadata: {labels: {app: web, tier: front}, annotations: {example.com/checksum: abc}}, spec: {serviceAccountName: web, imagePullSecrets: [{name: registry}], containers: [{name: web, image: 'example.com/web:1', imagePullPolicy: IfNotPresent, env: [{name: MODE, value: live}, {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}, {name: TIER, valueFrom: {fieldRef: {fieldPath: 'metadata.labels[''tier'']'}}}, {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}, {name: COLOUR, valueFrom: {configMapKeyRef: {name: settings, key: colour}}}, {name: TOKEN, valueFrom: {secretKeyRef: {name: token, key: token, optional: true}}}], envFrom: [{configMapRef: {name: settings}, prefix: SHOP_}, {secretRef: {name: token}}], volumeMounts: [{name: settings, mountPath: /etc/shop, readOnly: true, recursiveReadOnly: IfPossible}, {name: scratch, mountPath: /tmp, subPath: web}, {name: identity, mountPath: /run/identity, subPathExpr: $(POD)}]}], volumes: [{name: settings, configMap: {name: settings, defaultMode: 420, items: [{key: colour, path: colour.txt, mode: 256}]}}, {name: token, secret: {secretName: token}}, {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}, {name: identity, projected: {sources: [{serviceAccountToken: {path: token, expirationSeconds: 3600, audience: shop}}, {configMap: {name: roots, items: [{key: ca.crt, path: ca.crt}]}}, {downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}}]}}, {name: limits, downwardAPI: {items: [{path: memory, resourceFieldRef: {containerName: web, resource: limits.memory, divisor: 1Mi}}]}}]}}}
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, generateName: A b}
      spec: {replicas: 3, minReadySeconds: 10, progressDeadlineSeconds: 300, revisionHistoryLimit: 2, strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}, selector: {matchLabels: {app: web}, matchExpressions: [{key: tier, operator: In, values: [front]}]}, template: {metadata: {labels: {app: web, tier: front}, annotations: {example.com/checksum: abc}}, spec: {serviceAccountName: web, imagePullSecrets: [{name: registry}], containers: [{name: web, image: 'example.com/web:1', imagePullPolicy: IfNotPresent, env: [{name: MODE, value: live}, {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}, {name: TIER, valueFrom: {fieldRef: {fieldPath: 'metadata.labels[''tier'']'}}}, {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}, {name: COLOUR, valueFrom: {configMapKeyRef: {name: settings, key: colour}}}, {name: TOKEN, valueFrom: {secretKeyRef: {name: token, key: token, optional: true}}}], envFrom: [{configMapRef: {name: settings}, prefix: SHOP_}, {secretRef: {name: token}}], volumeMounts: [{name: settings, mountPath: /etc/shop, readOnly: true, recursiveReadOnly: IfPossible}, {name: scratch, mountPath: /tmp, subPath: web}, {name: identity, mountPath: /run/identity, subPathExpr: $(POD)}]}], volumes: [{name: settings, configMap: {name: settings, defaultMode: 420, items: [{key: colour, path: colour.txt, mode: 256}]}}, {name: token, secret: {secretName: token}}, {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}, {name: identity, projected: {sources: [{serviceAccountToken: {path: token, expirationSeconds: 3600, audience: shop}}, {configMap: {name: roots, items: [{key: ca.crt, path: ca.crt}]}}, {downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}}]}}, {name: limits, downwardAPI: {items: [{path: memory, resourceFieldRef: {containerName: web, resource: limits.memory, divisor: 1Mi}}]}}]}}}

- id: update-poddisruptionbudget-1
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec: {minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: web}}}
  head:
    object.yaml: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web, finalizers: [a]}
      spec: {minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: web}}}

- id: update-keeps-old-violation-statefulset-template
  why: 1.32.3 stored the base, and 1.34.3 accepts the violation only in an update.
  verdict: reject
  at_least: warning
  at_most: warning
  rule: invalid-value
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: template}
      spec: {replicas: 1, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: A, image: a}]}}}
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: template}
      spec: {replicas: 2, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: A, image: a}]}}}

- id: update-keeps-old-violation-statefulset-claims
  why: 1.32.3 stored the base, and 1.34.3 accepts the violation only in an update.
  verdict: reject
  at_least: warning
  at_most: warning
  rule: invalid-value
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: claims}
      spec: {replicas: 1, serviceName: a.b, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{metadata: {name: a}, spec: {}}]}
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: claims}
      spec: {replicas: 2, serviceName: a.b, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{metadata: {name: a}, spec: {}}]}

- id: update-keeps-old-violation-statefulset-claim-name
  why: 1.32.3 stored the base, and 1.34.3 accepts the violation only in an update.
  verdict: reject
  at_least: warning
  at_most: warning
  rule: invalid-value
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: claimname}
      spec: {replicas: 1, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{metadata: {name: a.b}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: claimname}
      spec: {replicas: 2, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{metadata: {name: a.b}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}

- id: update-keeps-old-violation-autoscaler-target
  why: 1.32.3 stored the base, and 1.34.3 accepts the violation only in an update.
  verdict: reject
  at_least: warning
  at_most: warning
  rule: invalid-value
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: target}
      spec: {minReplicas: 1, maxReplicas: 3, scaleTargetRef: {kind: Deployment, name: a}}
  head:
    object.yaml: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: target}
      spec: {minReplicas: 2, maxReplicas: 3, scaleTargetRef: {kind: Deployment, name: a}}

- id: update-keeps-old-violation-affinity-value
  why: 1.32.3 stored the base, and 1.34.3 accepts the violation only in an update.
  verdict: reject
  at_least: warning
  at_most: warning
  rule: invalid-value
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: affinity}
      spec: {replicas: 1, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [a b]}]}]}}}}}}
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: affinity}
      spec: {replicas: 2, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [a b]}]}]}}}}}}

- id: update-service-105
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {clusterIP: None, selector: {a: b}, ports: [{port: 1}]}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {a: b}}

- id: update-service-106
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {clusterIP: None, selector: {a: b}, ports: [{port: 1}]}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}

- id: update-service-107
  why: The server rejects it.
  verdict: reject
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {clusterIP: None, selector: {a: b}}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: NodePort}

- id: update-service-108
  why: The server rejects it.
  verdict: reject
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: LoadBalancer, ports: [{port: 1}]}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: LoadBalancer, ports: [{port: 1}], healthCheckNodePort: 31999}

- id: update-service-109
  why: The server rejects it.
  verdict: reject
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {clusterIP: None, selector: {a: b}}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: ExternalName}

- id: update-service-110
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {clusterIP: None, selector: {a: b}}
  head:
    object.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: ExternalName, externalName: a}

- id: update-deployment-111
  why: The server accepts it.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, replicas: 1}
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, replicas: 4294967297}

- id: update-deployment-112
  why: The server rejects it.
  verdict: reject
  label: kube-apiserver v1.34.3
  base:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, replicas: 1}
  head:
    object.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, replicas: 2147483648}

- id: update-claim-gains-a-dropped-reference
  why: The server drops a cross-namespace reference while its feature gate is disabled, so no immutable field changes.
  verdict: reject
  rule: invalid-value
  at_most: warning
  label: model-labelled
  base:
    object.yaml: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: web}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  head:
    object.yaml: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: web}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Gi}}
        dataSourceRef: {kind: PersistentVolumeClaim, name: old, namespace: depot}

- id: update-pod-spells-out-a-merged-label-key
  why: The server added this requirement itself when the Pod was created.
  verdict: accept
  label: kube-apiserver v1.34.3
  base:
    app.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {release: one}}
      spec:
        containers: [{name: main, image: "web:1"}]
        topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: zone
          whenUnsatisfiable: DoNotSchedule
          matchLabelKeys: [release]
          labelSelector: {matchLabels: {app: web}}
  head:
    app.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {release: one}}
      spec:
        containers: [{name: main, image: "web:1"}]
        topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: zone
          whenUnsatisfiable: DoNotSchedule
          matchLabelKeys: [release]
          labelSelector: {matchLabels: {app: web}, matchExpressions: [{key: release, operator: In, values: [one]}]}
