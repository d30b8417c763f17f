#!/usr/bin/env bash
# Outputs `binary`: the kubevet that was named, the release of this version, or else one built from this checkout.
set -euo pipefail

if [[ -n $BINARY ]]; then
  echo "binary=$BINARY" >>"$GITHUB_OUTPUT"
  exit
fi

# Not in the repository under check, whose cargo and rustup settings could run code.
cd "$GITHUB_ACTION_PATH"
version=$(sed -n 's/^version = "\(.*\)".*/\1/p' Cargo.toml | head -n 1)
root=$RUNNER_TEMP/kubevet
archive=kubevet-$RUNNER_OS-$RUNNER_ARCH.tar.gz
mkdir -p "$root/bin"

download() {
  curl --fail --silent --show-error --location --retry 3 --output "$root/$1" \
    "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version/$1"
}

if [[ -n $ACTION_REPOSITORY ]] && download "$archive"; then
  download "$archive.sha256"
  cd "$root"
  if command -v sha256sum >/dev/null; then sha256sum -c "$archive.sha256"; else shasum -a 256 -c "$archive.sha256"; fi
  tar -xzf "$archive" -C bin
else
  echo "No release of kubevet $version for $RUNNER_OS on $RUNNER_ARCH was found, so it is built from source."
  cargo install --locked --path . --root "$root"
fi
echo "binary=$root/bin/kubevet" >>"$GITHUB_OUTPUT"
