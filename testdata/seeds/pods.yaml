apiVersion: v1
kind: Pod
metadata:
  name: probes
  namespace: shop
  labels: {app: web, example.com/tier: front}
  annotations: {controller.kubernetes.io/pod-deletion-cost: "10", container.apparmor.security.beta.kubernetes.io/web: runtime/default}
spec:
  serviceAccountName: web
  terminationGracePeriodSeconds: 20
  activeDeadlineSeconds: 600
  hostname: web
  subdomain: shop
  hostAliases: [{ip: 192.0.2.7, hostnames: [db.example.com]}]
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.53], searches: [shop.example.com], options: [{name: ndots, value: "2"}]}
  readinessGates: [{conditionType: example.com/ready}]
  initContainers:
  - {name: prepare, image: "example.com/prepare:1", command: [prepare]}
  - name: proxy
    image: example.com/proxy:1
    restartPolicy: Always
    startupProbe: {tcpSocket: {port: 9000}, failureThreshold: 30}
  containers:
  - name: web
    image: example.com/web:1
    ports:
    - {name: http, containerPort: 8080, hostPort: 8080}
    - {name: dns, containerPort: 53, protocol: UDP, hostPort: 5353, hostIP: 192.0.2.1}
    livenessProbe: {httpGet: {path: /live, port: http, scheme: HTTP, httpHeaders: [{name: X-Probe, value: live}]}, terminationGracePeriodSeconds: 5}
    readinessProbe: {grpc: {port: 9090}, successThreshold: 2, periodSeconds: 5}
    lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {sleep: {seconds: 10}}}
    resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
    resources:
      requests: {cpu: 250m, memory: 64Mi, example.com/gpu: 1, hugepages-2Mi: 4Mi}
      limits: {cpu: 1, memory: 128Mi, example.com/gpu: 1, hugepages-2Mi: 4Mi}
---
apiVersion: v1
kind: Pod
metadata: {name: gated, namespace: shop, labels: {app: web, release: one}}
spec:
  serviceAccountName: web
  hostUsers: false
  os: {name: linux}
  schedulingGates: [{name: example.com/quota}]
  resourceClaims: [{name: gpu, resourceClaimTemplateName: one-gpu}]
  resources: {requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 2, memory: 1Gi}}
  nodeSelector: {kubernetes.io/os: linux}
  tolerations: [{key: dedicated, value: web, effect: NoExecute, tolerationSeconds: 60}]
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [release]}
  containers:
  - name: web
    image: example.com/web:1
    securityContext: {procMount: Unmasked}
    resources: {requests: {cpu: 500m}, limits: {memory: 512Mi}, claims: [{name: gpu}]}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: windows, namespace: shop}
template:
  metadata: {labels: {app: agent}}
  spec:
    os: {name: windows}
    hostNetwork: true
    securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM', gmsaCredentialSpecName: agent}}
    containers: [{name: agent, image: "example.com/agent:1", ports: [{containerPort: 9100, hostPort: 9100}]}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  finalizers: [example.com/cleanup]
  ownerReferences: [{apiVersion: example.com/v1, kind: Shop, name: shop, uid: 6f1c2b1e-0000-4000-8000-000000000001, controller: true}]
spec:
  replicas: 3
  minReadySeconds: 10
  progressDeadlineSeconds: 300
  revisionHistoryLimit: 2
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  selector: {matchLabels: {app: web}, matchExpressions: [{key: tier, operator: In, values: [front]}]}
  template:
    metadata: {labels: {app: web, tier: front}, annotations: {example.com/checksum: abc}}
    spec:
      serviceAccountName: web
      imagePullSecrets: [{name: registry}]
      containers:
      - name: web
        image: example.com/web:1
        imagePullPolicy: IfNotPresent
        env:
        - {name: MODE, value: live}
        - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
        - {name: TIER, valueFrom: {fieldRef: {fieldPath: "metadata.labels['tier']"}}}
        - {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
        - {name: COLOUR, valueFrom: {configMapKeyRef: {name: settings, key: colour}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: token, key: token, optional: true}}}
        envFrom: [{configMapRef: {name: settings}, prefix: SHOP_}, {secretRef: {name: token}}]
        volumeMounts:
        - {name: settings, mountPath: /etc/shop, readOnly: true, recursiveReadOnly: IfPossible}
        - {name: scratch, mountPath: /tmp, subPath: web}
        - {name: identity, mountPath: /run/identity, subPathExpr: $(POD)}
      volumes:
      - {name: settings, configMap: {name: settings, defaultMode: 420, items: [{key: colour, path: colour.txt, mode: 256}]}}
      - {name: token, secret: {secretName: token}}
      - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
      - name: identity
        projected:
          sources:
          - serviceAccountToken: {path: token, expirationSeconds: 3600, audience: shop}
          - configMap: {name: roots, items: [{key: ca.crt, path: ca.crt}]}
          - downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}
      - name: limits
        downwardAPI: {items: [{path: memory, resourceFieldRef: {containerName: web, resource: limits.memory, divisor: 1Mi}}]}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: shop}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      hostPID: true
      priorityClassName: system-node-critical
      runtimeClassName: plain
      securityContext:
        runAsUser: 1000
        fsGroup: 2000
        fsGroupChangePolicy: OnRootMismatch
        supplementalGroups: [3000]
        seccompProfile: {type: Localhost, localhostProfile: profiles/agent.json}
        sysctls: [{name: kernel.shm_rmid_forced, value: "1"}]
      tolerations: [{operator: Exists}, {key: example.com/gpu, operator: Equal, value: present, effect: NoSchedule}]
      containers:
      - name: agent
        image: example.com/agent:1
        ports: [{containerPort: 9100}]
        securityContext: {privileged: true}
        volumeMounts: [{name: root, mountPath: /host, mountPropagation: Bidirectional}]
      - name: exporter
        image: example.com/exporter:1
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL], add: [NET_ADMIN]}
          appArmorProfile: {type: Localhost, localhostProfile: exporter}
      volumes:
      - {name: root, hostPath: {path: /, type: Directory}}
      - {name: share, nfs: {server: files.example.com, path: /share}}
      - {name: vault, csi: {driver: secrets.example.com, nodePublishSecretRef: {name: vault}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop}
spec:
  serviceName: db
  replicas: 3
  podManagementPolicy: Parallel
  ordinals: {start: 1}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Delete}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers:
      - name: db
        image: example.com/db:1
        volumeMounts: [{name: data, mountPath: /data}]
        volumeDevices: [{name: journal, devicePath: /dev/journal}]
      volumes:
      - name: journal
        ephemeral:
          volumeClaimTemplate:
            metadata: {labels: {app: db}}
            spec: {accessModes: [ReadWriteOnce], volumeMode: Block, resources: {requests: {storage: 1Gi}}}
      - {name: backup, persistentVolumeClaim: {claimName: backup}}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 10Gi}}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: spread, namespace: shop}
spec:
  selector: {matchLabels: {app: spread}}
  template:
    metadata: {labels: {app: spread}}
    spec:
      containers: [{name: web, image: "example.com/web:1"}]
      topologySpreadConstraints:
      - {maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: spread}}}
      - {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, nodeTaintsPolicy: Honor}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: zone, operator: In, values: [a, b]}, {key: cores, operator: Gt, values: ["4"]}]
              matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 10, preference: {matchExpressions: [{key: ssd, operator: Exists}]}}
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: zone, namespaces: [shop], labelSelector: {matchLabels: {app: db}}, matchLabelKeys: [release], mismatchLabelKeys: [tenant]}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm: {topologyKey: kubernetes.io/hostname, namespaceSelector: {}, labelSelector: {matchExpressions: [{key: app, operator: Exists}]}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: legacy, namespace: shop}
spec:
  replicas: 1
  selector: {app: legacy}
  template:
    metadata: {labels: {app: legacy}}
    spec:
      containers: [{name: web, image: "example.com/web:1"}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: shards, namespace: shop}
spec:
  completionMode: Indexed
  completions: 10
  parallelism: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 3
  podReplacementPolicy: Failed
  managedBy: example.com/queue
  successPolicy: {rules: [{succeededIndexes: "0,2-4", succeededCount: 2}]}
  podFailurePolicy:
    rules:
    - {action: FailIndex, onExitCodes: {containerName: work, operator: In, values: [2, 42]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  template:
    spec:
      restartPolicy: Never
      containers: [{name: work, image: "example.com/work:1"}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, namespace: shop}
spec:
  manualSelector: true
  selector: {matchLabels: {app: migrate}}
  backoffLimit: 2
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 60
  template:
    metadata: {labels: {app: migrate}}
    spec:
      restartPolicy: OnFailure
      containers: [{name: migrate, image: "example.com/migrate:1", args: [up]}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report, namespace: shop}
spec:
  schedule: "*/15 1-5 1,15 jan-jun mon"
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 1
  jobTemplate:
    metadata: {labels: {app: report}}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: report, image: "example.com/report:1"}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 10
  metrics:
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
  - {type: ContainerResource, containerResource: {name: memory, container: web, target: {type: AverageValue, averageValue: 1Gi}}}
  - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: 100}}}
  - {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: web}, metric: {name: hits}, target: {type: Value, value: 1k}}}
  - {type: External, external: {metric: {name: queue, selector: {matchLabels: {queue: orders}}}, target: {type: Value, value: 30}}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 300, selectPolicy: Min, policies: [{type: Percent, value: 10, periodSeconds: 60}]}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: db, namespace: shop}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: db}, maxReplicas: 5, targetCPUUtilizationPercentage: 80}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop}
spec: {minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: web}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: queued, namespace: shop}
spec:
  suspend: true
  template:
    metadata: {labels: {app: queued}}
    spec:
      restartPolicy: Never
      nodeSelector: {zone: a}
      containers:
      - name: work
        image: example.com/work
        ports: [{containerPort: 8080}]
        livenessProbe: {httpGet: {port: 8080}}
        resources: {limits: {cpu: 1, memory: 1Gi}}
      volumes: [{name: settings, configMap: {name: settings}}, {name: scratch, emptyDir: {sizeLimit: 1Gi}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: queue, namespace: shop}
spec:
  selector: {matchLabels: {app: queue}}
  template:
    metadata: {labels: {app: queue}}
    spec:
      containers: [{name: queue, image: "example.com/queue:1"}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: db-1, namespace: shop}
revision: 1
data: {spec: {replicas: 3}}
