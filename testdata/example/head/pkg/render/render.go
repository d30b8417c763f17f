package render

import "fmt"

const podText = `apiVersion: v1
kind: Pod
metadata:
  name: minter
  namespace: credentials
spec:
  hostNetwork: true
  containers:
  - name: minter
    image: %s
    args:
	- run
    - --verbose
`

// Pod returns the static pod that mints credentials while the cluster is installed.
func Pod(image string) string {
	return fmt.Sprintf(podText, image)
}
