# cert-manager/cert-manager 2d0d7f7f7, deploy/crds
scopes:
  acme.cert-manager.io: {namespaced: [Challenge, Order]}
  cert-manager.io: {cluster: [ClusterIssuer], namespaced: [Certificate, CertificateRequest, Issuer]}

outlines:
- source: cert-manager 1.21
  apiVersions: [cert-manager.io/v1]
  kinds:
    Certificate:
      spec:
        issuerRef!: {name!: string, kind: string, group: string}
        secretName!: string
        secretTemplate: &metadata {labels: &labels {"*": string}, annotations: *labels}
        commonName: string
        literalSubject: string
        subject: {countries: [string], provinces: [string], localities: [string], streetAddresses: [string],
          postalCodes: [string], organizations: [string], organizationalUnits: [string], serialNumber: string}
        dnsNames: [string]
        ipAddresses: [string]
        uris: [string]
        emailAddresses: [string]
        otherNames: [{oid: string, utf8Value: string}]
        isCA: boolean
        nameConstraints:
          critical: boolean
          permitted: &names {dnsDomains: [string], ipRanges: [string], uriDomains: [string], emailAddresses: [string]}
          excluded: *names
        usages:
        - any | server auth | client auth | signing | digital signature | content commitment | key encipherment |
          key agreement | data encipherment | encipher only | decipher only | cert sign | crl sign | code signing |
          ocsp signing | email protection | s/mime | ipsec end system | ipsec tunnel | ipsec user | timestamping |
          microsoft sgc | netscape sgc
        encodeUsagesInRequest: boolean
        duration: string
        renewBefore: string
        renewBeforePercentage: integer
        renewal:
          policy: RenewBefore | Disabled
          windows: [{cron!: nonempty, timezone: nonempty, windowDuration!: '/^(\d+(\.\d+)?[hms])+$/'}]
        revisionHistoryLimit: integer
        privateKey: {algorithm: RSA | ECDSA | Ed25519, size: integer, encoding: PKCS1 | PKCS8, rotationPolicy: Never | Always}
        signatureAlgorithm: SHA256WithRSA | SHA384WithRSA | SHA512WithRSA | ECDSAWithSHA256 | ECDSAWithSHA384 |
          ECDSAWithSHA512 | PureEd25519
        additionalOutputFormats: [{type!: DER | CombinedPEM}]
        keystores:
          jks: {<<: &store {create!: boolean, password: string, passwordSecretRef: &key {name!: string, key: string}},
            alias: string}
          pkcs12: {<<: *store, profile: LegacyRC2 | LegacyDES | Modern2023 | Modern2026}

    Issuer: &issuer
      spec!:
        selfSigned: {crlDistributionPoints: [string]}
        ca: {secretName!: string, crlDistributionPoints: [string], ocspServers: [string], issuingCertificateURLs: [string]}
        vault:
          server!: string
          serverName: string
          path!: string
          namespace: string
          caBundle: bytes
          caBundleSecretRef: *key
          clientCertSecretRef: *key
          clientKeySecretRef: *key
          auth!:
            tokenSecretRef: *key
            appRole: {path!: string, roleId!: string, secretRef!: *key}
            clientCertificate: {name: string, mountPath: string, secretName: string}
            kubernetes: {role!: string, mountPath: string, secretRef: *key,
              serviceAccountRef: &account {name!: string, audiences: [string]}}
            aws: {role!: nonempty, mountPath: string, region: string, iamRoleArn: string, vaultHeaderValue: string,
              serviceAccountRef: *account}
        venafi:
          zone!: string
          cloud: {url: string, apiTokenSecretRef!: *key}
          tpp: {url!: string, credentialsRef!: {name!: string}, caBundle: bytes, caBundleSecretRef: *key}
          ngts: {url: string, credentialsRef!: {name!: string}, tsgID!: string, tokenEndpoint: string}
        acme:
          server!: string
          privateKeySecretRef!: *key
          email: string
          profile: string
          preferredChain: string
          caBundle: bytes
          skipTLSVerify: boolean
          disableAccountKeyGeneration: boolean
          enableDurationFeature: boolean
          renewalInformationSource: ARI | None
          externalAccountBinding: {keyID!: string, keySecretRef!: *key, keyAlgorithm: HS256 | HS384 | HS512}
          solvers:
          - selector: {dnsNames: [string], dnsZones: [string], matchLabels: *labels}
            waitInsteadOfSelfCheck: string
            http01:
              ingress:
                name: string
                class: string
                ingressClassName: string
                ingressTemplate: {metadata: *metadata}
                serviceType: string
                podTemplate: &pod
                  metadata: *metadata
                  spec:
                    nodeSelector: *labels
                    affinity: core.v1.Affinity
                    tolerations: [core.v1.Toleration]
                    priorityClassName: string
                    serviceAccountName: string
                    imagePullSecrets: [{name: string}, distinct name]
                    securityContext: core.v1.PodSecurityContext
                    resources: {requests: {"*": quantity}, limits: {"*": quantity}}
              gatewayHTTPRoute:
                parentRefs:
                - {name!: nonempty, namespace: nonempty, group: string, kind: nonempty, sectionName: nonempty,
                  port: 1..65535}
                labels: *labels
                serviceType: string
                podTemplate: *pod
            dns01:
              cnameStrategy: None | Follow
              nameservers: [string]
              acmeDNS: {host!: string, accountSecretRef!: *key}
              akamai: {serviceConsumerDomain!: string, accessTokenSecretRef!: *key, clientTokenSecretRef!: *key,
                clientSecretSecretRef!: *key}
              azureDNS:
                subscriptionID!: string
                resourceGroupName!: string
                hostedZoneName: string
                zoneType: AzurePublicZone | AzurePrivateZone
                environment: AzurePublicCloud | AzureChinaCloud | AzureGermanCloud | AzureUSGovernmentCloud
                tenantID: string
                clientID: string
                clientSecretSecretRef: *key
                managedIdentity: {tenantID: string, clientID: string, resourceID: string}
              cloudDNS: {project!: string, hostedZoneName: string, serviceAccountSecretRef: *key}
              cloudflare: {email: string, apiKeySecretRef: *key, apiTokenSecretRef: *key}
              digitalocean: {tokenSecretRef!: *key}
              rfc2136: {nameserver!: string, protocol: TCP | UDP, tsigKeyName: string, tsigAlgorithm: string,
                tsigSecretSecretRef: *key}
              route53: {region: string, hostedZoneID: string, role: string, accessKeyID: string, accessKeyIDSecretRef: *key,
                secretAccessKeySecretRef: *key, auth: {kubernetes!: {serviceAccountRef!: *account}}}
              webhook: {groupName!: string, solverName!: string, config: any}

    ClusterIssuer: *issuer
