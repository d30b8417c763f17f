# prometheus-community/helm-charts cf408a290, charts/prometheus-operator-crds
scopes:
  monitoring.coreos.com:
    namespaced: [Alertmanager, AlertmanagerConfig, PodMonitor, Probe, Prometheus, PrometheusAgent, PrometheusRule,
      ScrapeConfig, ServiceMonitor, ThanosRuler]

outlines:
- source: Prometheus Operator 0.93
  # Red Hat's observability operator serves the same kinds under a group of its own.
  apiVersions: [monitoring.coreos.com/v1, monitoring.rhobs/v1]
  kinds:
    PrometheusRule:
      spec!:
        groups:
        - name!: nonempty
          interval: &duration /^(0|(\d+y)?(\d+w)?(\d+d)?(\d+h)?(\d+m)?(\d+s)?(\d+ms)?)$/
          query_offset: *duration
          limit: integer
          labels: &labels {"*": string}
          partial_response_strategy: /^(?i)(abort|warn)?$/
          rules:
          - {alert: string, record: string, expr!: int-or-string, for: *duration, keep_firing_for: *duration,
            labels: *labels, annotations: *labels}
        - distinct name

    Probe:
      spec!:
        <<:
        - &limits
          sampleLimit: 0..
          targetLimit: 0..
          labelLimit: 0..
          labelNameLengthLimit: 0..
          labelValueLengthLimit: 0..
          keepDroppedTargets: 0..
          scrapeClass: nonempty
          fallbackScrapeProtocol: &protocol PrometheusProto | PrometheusText0.0.4 | PrometheusText1.0.0 |
            OpenMetricsText0.0.1 | OpenMetricsText1.0.0
          scrapeProtocols: [*protocol, distinct]
          scrapeClassicHistograms: boolean
          scrapeNativeHistograms: boolean
          convertClassicHistogramsToNHCB: boolean
          nativeHistogramBucketLimit: 0..
          nativeHistogramMinBucketFactor: quantity
        - &scrape
          interval: *duration
          scrapeTimeout: *duration
          enableHttp2: boolean
          followRedirects: boolean
          bearerTokenSecret: &key {name: string, key!: string, optional: boolean}
          authorization: {type: string, credentials: *key}
          basicAuth: {username: *key, password: *key}
          tlsConfig: &tls
            ca: &stored {secret: *key, configMap: *key}
            cert: *stored
            keySecret: *key
            serverName: string
            insecureSkipVerify: boolean
            minVersion: &tls-version TLS10 | TLS11 | TLS12 | TLS13
            maxVersion: *tls-version
          oauth2:
            <<: &proxy
              proxyUrl: /^(https?|socks5)://./
              noProxy: string
              proxyFromEnvironment: boolean
              proxyConnectHeader: {"*": [*key]}
            tokenUrl!: /^https?://./
            clientId!: *stored
            clientSecret!: *key
            scopes: [string]
            endpointParams: *labels
            tlsConfig: *tls
          metricRelabelings: &relabelings
          - action: replace | keep | drop | hashmod | labelmap | labeldrop | labelkeep | lowercase | uppercase |
              keepequal | dropequal | Replace | Keep | Drop | HashMod | LabelMap | LabelDrop | LabelKeep | Lowercase |
              Uppercase | KeepEqual | DropEqual
            sourceLabels: [string]
            separator: string
            regex: string
            modulus: 0..
            targetLabel: string
            replacement: string
        jobName: string
        module: string
        params: [{name!: nonempty, values: [nonempty]}, distinct name]
        prober: {<<: *proxy, url!: nonempty, path: string, scheme: &scheme http | https | HTTP | HTTPS}
        targets:
          staticConfig: {static: [string], labels: *labels, relabelingConfigs: *relabelings}
          ingress:
            selector: meta.v1.LabelSelector
            namespaceSelector: &namespaces {any: boolean, matchNames: [string]}
            relabelingConfigs: *relabelings

    PodMonitor:
      spec!:
        <<: &monitor
          <<: *limits
          selector!: meta.v1.LabelSelector
          selectorMechanism: RelabelConfig | RoleSelector
          namespaceSelector: *namespaces
          jobLabel: string
          podTargetLabels: [string]
          attachMetadata: {node: boolean}
          bodySizeLimit: /(^0|\d([KMGTPE]i?)?B)$/
        podMetricsEndpoints:
        - <<: &endpoint
            <<: [*scrape, *proxy]
            port: string
            targetPort: int-or-string
            scheme: *scheme
            path: string
            params: {"*": [string]}
            filterRunning: boolean
            honorLabels: boolean
            honorTimestamps: boolean
            trackTimestampsStaleness: boolean
            relabelings: *relabelings
          portNumber: 1..65535

    ServiceMonitor:
      spec!:
        <<: *monitor
        serviceDiscoveryRole: Endpoints | EndpointSlice
        targetLabels: [string]
        endpoints!:
        - <<: *endpoint
          bearerTokenFile: string
          tlsConfig: {<<: *tls, caFile: string, certFile: string, keyFile: string}
