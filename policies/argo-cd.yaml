# argoproj/argo-cd 37ee0097c, manifests/crds
scopes:
  argoproj.io: {namespaced: [AppProject, Application, ApplicationSet]}
