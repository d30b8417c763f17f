name: kubevet
description: Find the faults in Kubernetes manifests that otherwise surface as outages, before merge.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Files and directories to report on, one per line. By default, the whole repository.
    default: ""
  changed:
    description: Report only on what the change touches. With `false`, report on everything.
    default: "true"
  base:
    description: The tag or commit to compare with, or a branch, whose merge base is used. By default, the event determines it.
    default: ""
  args:
    description: More flags for `kubevet check`, such as `--kubernetes-version 1.34 --fail-on warning`.
    default: ""
  sarif:
    description: A file to write a SARIF report to.
    default: ""
  binary:
    description: A kubevet that is installed already. By default, the release is downloaded, or else built.
    default: ""
  working-directory:
    description: Where the repository is checked out.
    default: .
  token:
    description: The token that fetches the base commit.
    default: ${{ github.token }}

outputs:
  base:
    description: The commit that was compared with, if there was one.
    value: ${{ steps.base.outputs.commit }}

runs:
  using: composite
  steps:
    - name: Install kubevet
      id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"
      env:
        BINARY: ${{ inputs.binary }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
    - name: Fetch the base
      id: base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/base.sh"
      env:
        CHOSEN: ${{ inputs.base }}
        TOKEN: ${{ inputs.token }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        PULL_BASE: ${{ github.event.pull_request.base.sha }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        BEFORE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/check.sh"
      env:
        KUBEVET: ${{ steps.install.outputs.binary }}
        BASE: ${{ steps.base.outputs.commit }}
        PATHS: ${{ inputs.paths }}
        CHANGED: ${{ inputs.changed }}
        ARGS: ${{ inputs.args }}
        SARIF: ${{ inputs.sarif }}
