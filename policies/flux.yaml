# fluxcd/flux2 da2d22d36, cmd/flux
scopes:
  helm.toolkit.fluxcd.io: {namespaced: [HelmRelease]}
  image.toolkit.fluxcd.io: {namespaced: [ImagePolicy, ImageRepository, ImageUpdateAutomation]}
  kustomize.toolkit.fluxcd.io: {namespaced: [Kustomization]}
  notification.toolkit.fluxcd.io: {namespaced: [Alert, Provider, Receiver]}
  source.extensions.fluxcd.io: {namespaced: [ArtifactGenerator]}
  source.toolkit.fluxcd.io:
    namespaced: [Bucket, ExternalArtifact, GitRepository, HelmChart, HelmRepository, OCIRepository]
