#!/usr/bin/env bash
# Outputs `commit`: the base for this event, fetched if the checkout lacks it. It is empty where there is none.
set -euo pipefail

# The empty value drops the header that actions/checkout may have left, since the server rejects two.
fetch_from_origin() {
  local key=http.$GITHUB_SERVER_URL/.extraheader header=
  [[ -z $TOKEN ]] || header="Authorization: basic $(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')"
  GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=$key GIT_CONFIG_VALUE_0='' GIT_CONFIG_KEY_1=$key GIT_CONFIG_VALUE_1=$header \
    git fetch --quiet --no-tags --no-recurse-submodules "$@"
}

is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }

resolve_commit() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }

# Fetches the tip of $1 into FETCH_HEAD, without its history if the clone is shallow.
fetch_tip() {
  if is_shallow; then fetch_from_origin --depth=1 -- origin "$1"; else fetch_from_origin -- origin "$1"; fi
}

# Prints the commit that $1 refers to, and fetches it if necessary.
fetch_commit() { resolve_commit "$1" || { fetch_tip "$1" && resolve_commit FETCH_HEAD; }; }

is_branch() { resolve_commit "refs/remotes/origin/$1" >/dev/null || fetch_tip "refs/heads/$1" 2>/dev/null; }

# Prints the merge base of HEAD and $1, which requires the history of both.
fetch_merge_base() {
  if is_shallow; then
    fetch_from_origin --unshallow -- origin "$1" "$head"
  else
    fetch_from_origin -- origin "$1"
  fi && git merge-base HEAD FETCH_HEAD
}

# Prints the commit before the push, unless the branch has since taken in commits of the default branch.
find_push_base() {
  local previous='' branch_point=''
  # A new branch has only zeros before it, and the commit before a force push may be gone.
  [[ $BEFORE =~ [^0] ]] && previous=$(fetch_commit "$BEFORE") || previous=
  if [[ ${GITHUB_REF:-} != "refs/heads/$DEFAULT_BRANCH" ]]; then
    # An orphan branch has no merge base. Any other failure is an error.
    branch_point=$(fetch_merge_base "$DEFAULT_BRANCH") || [[ $? == 1 ]] || return
  fi
  if [[ -z $branch_point || $branch_point == "$head" ]]; then
    echo "$previous"
  elif [[ -n $previous ]] && git merge-base --is-ancestor "$branch_point" "$previous" &&
    git merge-base --is-ancestor "$previous" HEAD; then
    echo "$previous"
  else
    echo "$branch_point"
  fi
}

head=$(git rev-parse HEAD)
# A shallow clone hides the parents from everything but the commit's own text.
read -r first_parent second_parent _ <<<"$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"

commit=
if [[ -n $CHOSEN ]] && is_branch "${CHOSEN#origin/}"; then
  # The branch's tip may have later changes, which would show as reverted by this one.
  commit=$(fetch_merge_base "refs/heads/${CHOSEN#origin/}")
elif [[ -n $CHOSEN ]]; then
  commit=$(fetch_commit "$CHOSEN")
fi

if [[ -n $commit && $commit != "$head" ]]; then
  : # The input decides, unless it is the checked commit itself.
elif [[ -n $PULL_HEAD && -n $second_parent && $head != "$PULL_HEAD" ]]; then
  # GitHub's test merge. The event's own base may be older, and would attribute other changes to this one.
  commit=$(fetch_commit "$first_parent")
elif [[ -n $PULL_HEAD ]]; then
  commit=$(fetch_merge_base "$PULL_BASE")
elif [[ -n $QUEUE_BASE ]]; then
  commit=$(fetch_commit "$QUEUE_BASE")
elif [[ $GITHUB_EVENT_NAME == push ]]; then
  commit=$(find_push_base)
fi
[[ $commit != "$head" ]] || commit=
echo "commit=$commit" >>"$GITHUB_OUTPUT"
