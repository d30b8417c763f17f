# cloudnative-pg/cloudnative-pg
groups: [cnpg.io]

# config/crd/bases
scopes:
  postgresql.cnpg.io:
    cluster: [ClusterImageCatalog]
    namespaced: [Backup, Cluster, Database, DatabaseRole, FailoverQuorum, ImageCatalog, Pooler, Publication, ScheduledBackup,
      Subscription]

# internal/webhook/v1/cluster_webhook.go; each comment names the function.
webhooks:
- apiGroup: postgresql.cnpg.io
  kind: Cluster
  # internal/webhook/v1/common.go
  unless: object.metadata.annotations['cnpg.io/validation'] == 'disabled'
  validations:
  # validateStorageChange
  - field: spec.storage.size
    expression: >-
      !quantity(object.spec.storage.size).isLessThan(quantity(has(oldObject.spec.storage.size)
      ? oldObject.spec.storage.size : oldObject.spec.storage.pvcTemplate.resources.requests.storage))
    message: can't shrink existing storage
  - field: spec.storage.pvcTemplate.resources.requests.storage
    expression: >-
      has(object.spec.storage.size) ||
      !quantity(object.spec.storage.pvcTemplate.resources.requests.storage).isLessThan(quantity(has(oldObject.spec.storage.size)
      ? oldObject.spec.storage.size : oldObject.spec.storage.pvcTemplate.resources.requests.storage))
    message: can't shrink existing storage
  # validateWalStorageChange
  - field: spec.walStorage.size
    expression: '!quantity(object.spec.walStorage.size).isLessThan(quantity(oldObject.spec.walStorage.size))'
    message: can't shrink existing storage
  - field: spec.walStorage
    expression: has(object.spec.walStorage) || !has(oldObject.spec.walStorage)
    message: cannot be disabled once configured
  # validateTablespacesChange
  - field: spec.tablespaces
    expression: oldObject.spec.tablespaces.all(old, object.spec.?tablespaces.orValue([]).exists(new, new.name.lowerAscii() == old.name.lowerAscii()))
    message: no tablespace can be deleted once created
  - field: spec.tablespaces
    expression: >-
      oldObject.spec.tablespaces.all(old, object.spec.tablespaces.all(new,
      new.name != old.name || !quantity(new.storage.size).isLessThan(quantity(old.storage.size))))
    message: can't shrink existing storage
  # validateUnixPermissionIdentifierChange
  - field: spec.postgresUID
    expression: object.spec.?postgresUID.orValue(26) == oldObject.spec.?postgresUID.orValue(26)
    message: UID is an immutable field
  - field: spec.postgresGID
    expression: object.spec.?postgresGID.orValue(26) == oldObject.spec.?postgresGID.orValue(26)
    message: GID is an immutable field
  # validateImageChange, which compares with the version of the data directory
  - field: spec.imageName
    expression: >-
      int(object.spec.imageName.split('@')[0].find(':[0-9][^/]*$').find('[0-9]+')) >=
      int(oldObject.spec.imageName.split('@')[0].find(':[0-9][^/]*$').find('[0-9]+'))
    message: can't downgrade to an earlier major version
    assumption: &upgraded this assumes that the data was upgraded to the major version at the base
  - field: spec.imageCatalogRef.major
    expression: object.spec.imageCatalogRef.major >= oldObject.spec.imageCatalogRef.major
    message: can't downgrade to an earlier major version
    assumption: *upgraded
  # validateName
  - field: metadata.name
    expression: size(object.metadata.name) <= 50
    message: the maximum length of a cluster name is 50 characters
  # validateMaxSyncReplicas
  - field: spec.maxSyncReplicas
    expression: object.spec.maxSyncReplicas <= 0 || object.spec.maxSyncReplicas < object.spec.instances
    message: must be lower than the number of instances
  # validateMinSyncReplicas
  - field: spec.minSyncReplicas
    expression: object.spec.minSyncReplicas <= object.spec.?maxSyncReplicas.orValue(0)
    message: cannot be greater than maxSyncReplicas
  # validateBootstrapMethod
  - field: spec.bootstrap
    expression: size(['initdb', 'recovery', 'pg_basebackup'].filter(method, object.spec.bootstrap[?method].orValue(null) != null)) <= 1
    message: only one bootstrap method can be specified at a time
