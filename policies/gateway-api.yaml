# kubernetes-sigs/gateway-api 4564255ac, config/crd
scopes:
  gateway.networking.k8s.io:
    cluster: [GatewayClass]
    namespaced: [BackendTLSPolicy, GRPCRoute, Gateway, HTTPRoute, ListenerSet, ReferenceGrant, TCPRoute, TLSRoute, UDPRoute]
  gateway.networking.x-k8s.io: {cluster: [XMesh], namespaced: [XBackend, XBackendTrafficPolicy]}
