# GoogleCloudPlatform/k8s-config-connector 085351a37
groups: [cnrm.cloud.google.com]

# pkg/webhook/immutable_fields_validator.go. The CRDs describe the other immutable fields.
frozen:
- apiGroup: iam.cnrm.cloud.google.com
  kind: IAMPolicyMember
  fields: [spec.member, spec.memberFrom, spec.role, spec.condition, spec.resourceRef]
  reason: create a binding with another name instead
- {apiGroup: iam.cnrm.cloud.google.com, kind: IAMPolicy, fields: [spec.resourceRef], reason: a policy stays with its resource}
- {apiGroup: iam.cnrm.cloud.google.com, kind: IAMPartialPolicy, fields: [spec.resourceRef], reason: a policy stays with its resource}
- apiGroup: iam.cnrm.cloud.google.com
  kind: IAMAuditConfig
  fields: [spec.resourceRef, spec.service]
  reason: an audit configuration stays with its resource and service
# The webhook checks these for most kinds. The controller writes them into an object that omits them.
- apiGroup: "*.cnrm.cloud.google.com"
  kind: "*"
  fields: [spec.resourceID, spec.location]
  allow: [add, remove]
  uncertain: true
  reason: it identifies the cloud resource
