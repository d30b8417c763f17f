# Both hooks take no file names and always run: they ask git what changed, so deletions count too.
# They are verbose so that warnings, and what could not be checked, show on a commit that passes.
- id: kubevet
  name: kubevet
  description: Check Kubernetes manifests, with a kubevet that is built from source on first use.
  language: rust
  entry: kubevet hook
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: kubevet-system
  name: kubevet
  description: Check Kubernetes manifests, with the kubevet on your PATH.
  language: system
  entry: kubevet hook
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
