- id: go-dedented-in-another-file
  why: Another file of the package removes the indentation.
  label: model-labelled
  verdict: accept
  head:
    pkg/render/render.go: |
      package render

      const settings = `
      		apiVersion: v1
      		kind: ConfigMap
      		metadata:
      		  name: settings
      	`
    pkg/render/use.go: |
      package render

      func Settings() string {
      	return heredoc.Doc(settings)
      }

- id: go-trimmed-through-variable
  why: The formatted text is trimmed before use.
  label: model-labelled
  verdict: accept
  head:
    pkg/render/render.go: |
      package render

      func Render(name string) string {
      	text := fmt.Sprintf(`apiVersion: v1
      kind: ConfigMap
      metadata:
        name: %s
      	`, name)
      	return strings.TrimSpace(text)
      }

- id: go-trimmed-but-indented
  why: Trimming leaves the indentation of every later line.
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: pkg/render/render.go
  line: 5
  head:
    pkg/render/render.go: |
      package render

      var text = strings.TrimSpace(`
      		apiVersion: v1
      		kind: ConfigMap
      		metadata:
      		  name: settings
      `)

- id: go-head-of-a-manifest
  why: The rest of the pod is appended.
  label: model-labelled
  verdict: accept
  head:
    pkg/render/render.go: |
      package render

      const head = `apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
      `

      func Render(rest string) string {
      	return head + rest
      }

- id: go-replaced-word
  why: The word is replaced before use.
  label: model-labelled
  verdict: accept
  head:
    pkg/render/render.go: |
      package render

      const text = `apiVersion: v1
      kind: ConfigMap
      metadata:
        name: THE_NAME
      `

      func Render(name string) string {
      	return strings.ReplaceAll(text, "THE_NAME", name)
      }

- id: go-help-text
  why: Prose that quotes a manifest is left alone.
  label: model-labelled
  verdict: accept
  head:
    pkg/render/render.go: |
      package render

      const help = `Write a file such as:

      	apiVersion: v1
      	kind: ConfigMap
      	metadata:
      	  name: settings
      `

- id: go-static-pod-by-path
  why: The pod is written where the kubelet reads it.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: pkg/render/render.go
  line: 11
  head:
    pkg/render/render.go: |
      package render

      const pod = `apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: web
          image: web:1
        serviceAccountName: web
      `

      func Write() error {
      	return os.WriteFile("/etc/kubernetes/manifests/web.yaml", []byte(pod), 0o600)
      }

- id: go-config-map-in-literal
  why: Embedded manifests can be nested.
  label: model-labelled
  verdict: reject
  rule: schema
  path: pkg/render/render.go
  line: 17
  head:
    pkg/render/render.go: |
      package render

      const text = `apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        pod.yaml: |
          apiVersion: v1
          kind: Pod
          metadata:
            name: web
          spec:
            containers:
            - name: web
              image: web:1
              imagePolicy: %s
      `

- id: shell-static-pod-through-variable
  why: The directory is the one that the kubelet reads.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: hack/deploy.sh
  line: 11
  head:
    hack/deploy.sh: |
      FOLDER="/etc/kubernetes/manifests"
      cat <<EOF | sudo tee "${FOLDER}/web.yaml"
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: web
          image: web:1
        imagePullSecrets: [{name: login}]
      EOF

- id: shell-appended
  why: A later command completes the file.
  label: model-labelled
  verdict: accept
  head:
    hack/deploy.sh: |
      cat > pod.yaml <<EOF
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
      EOF
      print_containers >> pod.yaml

- id: shell-sed
  why: The filter replaces the word.
  label: model-labelled
  verdict: accept
  head:
    hack/deploy.sh: |
      cat <<'EOF' | sed "s/THE_NAME/$1/" | kubectl apply -f -
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: THE_NAME
      EOF

- id: shell-within-shell
  why: The inner heredoc runs on another machine.
  label: model-labelled
  verdict: reject
  rule: schema
  path: hack/deploy.sh
  line: 9
  head:
    hack/deploy.sh: |
      size=$((1<<20))
      ssh node <<'OUTER'
      kubectl apply \
        -f - <<EOF
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      date: {}
      EOF
      OUTER

- id: python-format-later
  why: The fields are filled in where the name is used.
  label: model-labelled
  verdict: accept
  head:
    hack/render.py: |
      TEXT = """
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: {name}
      data: {{}}
      """

      print(TEXT.format(name="web"))

- id: python-joined-literals
  why: Adjacent literals are one string.
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: hack/render.py
  line: 5
  head:
    hack/render.py: |
      text = (
          "apiVersion: v1\n"
          "kind: ConfigMap\n"
          "metadata:\n"
          f"\tname: {name}\n"
      )

- id: python-docstring
  why: A docstring is not deployed.
  label: model-labelled
  verdict: accept
  head:
    hack/render.py: |
      def render():
          """
          apiVersion: v1
          kind: ConfigMap
          metadata:
            name: settings
          anything: goes
          """

- id: rust-raw-string
  why: A field of a formatted raw string is misspelled.
  label: model-labelled
  verdict: reject
  rule: schema
  path: src/render.rs
  line: 8
  head:
    src/render.rs: |
      fn render<'a>(name: &'a str) -> String {
          let quote = '"';
          format!(
              r#"apiVersion: v1
      kind: ConfigMap
      metadata:
        name: "{name}"
      date: {{}}
      "#
          )
      }

- id: rust-indoc
  why: The macro removes the indentation, and tests are left alone.
  label: model-labelled
  verdict: accept
  head:
    src/render.rs: |
      const TEXT: &str = indoc! {"
      		apiVersion: v1
      		kind: ConfigMap
      		metadata:
      		  name: settings
      	"};

      #[cfg(test)]
      mod tests {
          const BROKEN: &str = "apiVersion: v1\nkind: Pod\n\tspec: {}";
      }

- id: markdown-heredoc-in-list
  why: A fence in a list holds a command with a heredoc.
  label: model-labelled
  verdict: reject
  rule: schema
  path: docs/use.md
  line: 9
  at_most: warning
  head:
    docs/use.md: |
      1. Apply it:

         ```sh
         kubectl apply -f - <<EOF
         apiVersion: v1
         kind: ConfigMap
         metadata:
           name: <your name>
         date: {}
         EOF
         ```

- id: config-map-pattern
  why: A program completes a pod that has no name.
  label: model-labelled
  verdict: accept
  head:
    deploy/settings.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        worker.yaml: |
          apiVersion: v1
          kind: Pod
          spec:
            containers:
            - name: worker

- id: machine-config-static-pod
  why: The file is written where the kubelet reads it.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: cluster/web.bu.yaml
  line: 15
  head:
    cluster/web.bu.yaml: |
      variant: openshift
      storage:
        files:
        - path: /etc/kubernetes/manifests/web.yaml
          contents:
            inline: |
              apiVersion: v1
              kind: Pod
              metadata:
                name: web
              spec:
                containers:
                - name: web
                  image: web:1
                serviceAccount: web

- id: csv-example-unknown-field
  why: The second example misspells a field.
  label: model-labelled
  verdict: reject
  rule: schema
  path: bundle/web.csv.yaml
  line: 10
  head:
    bundle/web.csv.yaml: |
      apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      metadata:
        name: web.v1.0.0
        annotations:
          alm-examples: |-
            [
              {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}},
              {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "web"},
               "date": {}}
            ]

- id: csv-example-changed
  why: An example updates nothing.
  label: model-labelled
  verdict: accept
  base:
    bundle/web.csv.yaml: |
      apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      metadata:
        name: web.v1.0.0
        annotations:
          alm-examples: |-
            [
              {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}},
              {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "web"},
               "immutable": true, "data": {"a": "1"}}
            ]
  head:
    bundle/web.csv.yaml: |
      apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      metadata:
        name: web.v1.0.0
        annotations:
          alm-examples: |-
            [
              {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}},
              {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "web"},
               "immutable": true, "data": {"a": "2"}}
            ]

- id: go-reindented
  why: A function of another package is named for changing the indentation.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      func f() {
      	apply(util.Reindent(`
      		apiVersion: v1
      		kind: Pod
      		metadata:
      		  name: web
      		spec:
      		  containers:
      		  - name: main
      		    image: web:1
      	`))
      }

- id: go-replacer-of-tabs
  why: A Replacer turns the tabs into spaces.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      func f() {
      	apply(strings.NewReplacer("\t", "  ").Replace(`
      	apiVersion: v1
      	kind: Pod
      	metadata:
      		name: web
      	spec:
      		containers:
      		- name: main
      		  image: web:1
      `))
      }

- id: go-tabs-to-spaces
  why: The function is named for turning tabs into spaces.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      func f() {
      	apply(tabsToSpaces(`
      	apiVersion: v1
      	kind: Pod
      	metadata:
      		name: web
      	spec:
      		containers:
      		- name: main
      		  image: web:1
      `))
      }

- id: go-helper-elsewhere
  why: A helper in another file replaces the tabs.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      func f() {
      	apply(clean(`
      	apiVersion: v1
      	kind: Pod
      	metadata:
      		name: web
      	spec:
      		containers:
      		- name: main
      		  image: web:1
      `))
      }
    pkg/a/u.go: |
      package a

      func clean(s string) string {
      	return strings.ReplaceAll(s, "\t", "  ")
      }

- id: go-method-trim
  why: The method trims its parameter.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      func f() {
      	r.apply(`
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
      	`)
      }
      func (r *R) apply(s string) {
      	run(strings.TrimSpace(s))
      }

- id: go-returned
  why: The caller removes the indentation of the result.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      func pod() string {
      	return `
      		apiVersion: v1
      		kind: Pod
      		metadata:
      		  name: web
      		spec:
      		  containers:
      		  - name: main
      		    image: web:1
      	`
      }
      func f() {
      	apply(dedent.Dedent(pod()))
      }

- id: go-field
  why: The field is trimmed where it is used.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      var all = []asset{{
      	name: "a",
      	body: `
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
      	`,
      }}
      func f() {
      	for _, a := range all {
      		apply(strings.TrimSpace(a.body))
      	}
      }

- id: go-map
  why: Each value of the map is trimmed.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      var all = map[string]string{
      	"a": `
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
      	`,
      }
      func f() {
      	for _, a := range all {
      		apply(strings.TrimSpace(a))
      	}
      }

- id: go-map-untrimmed
  why: Nothing trims the tab before the backtick.
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: pkg/a/a.go
  line: 13
  head:
    pkg/a/a.go: |
      package a

      var all = map[string]string{
      	"a": `
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
      	`,
      }
      func f() {
      	for _, a := range all {
      		apply(a)
      	}
      }

- id: go-splitter-indented
  why: Splitting into documents removes no indentation.
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: pkg/a/a.go
  line: 5
  head:
    pkg/a/a.go: |
      package a

      func f() {
      	apply(`
      	apiVersion: v1
      	kind: Pod
      	metadata:
      	  name: web
      	spec:
      	  containers:
      	  - name: main
      	    image: web:1
      `)
      }
      func apply(s string) {
      	for _, d := range strings.Split(s, "---") {
      		run(d)
      	}
      }

- id: go-own-dedent
  why: The helper works line by line.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      func f() {
      	apply(flush(`
      		apiVersion: v1
      		kind: Pod
      		metadata:
      		  name: web
      		spec:
      		  containers:
      		  - name: main
      		    image: web:1
      	`))
      }
      func flush(s string) string {
      	lines := strings.Split(s, "\n")
      	for i, l := range lines {
      		lines[i] = strings.TrimPrefix(l, "\t\t")
      	}
      	return strings.Join(lines, "\n")
      }

- id: go-unrelated-trim
  why: Only another value is trimmed.
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: pkg/a/a.go
  line: 14
  head:
    pkg/a/a.go: |
      package a

      func f() {
      	n = strings.TrimSpace(n)
      	apply(fmt.Sprintf(`
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
      	`, strings.TrimSpace(n)))
      }

- id: go-join
  why: The joined lines have a tab.
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: pkg/a/a.go
  line: 12
  head:
    pkg/a/a.go: |
      package a

      var a = strings.Join([]string{
      	"apiVersion: v1",
      	"kind: Pod",
      	"metadata:",
      	"  name: web",
      	"spec:",
      	"  containers:",
      	"  - name: main",
      	"    image: web:1",
      	"\targs: [a]",
      }, "\n")

- id: go-header-as-arg
  why: The text is the head of a longer one.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      const head = `apiVersion: v1
      kind: Pod
      metadata:
        name: a
      spec:
      `
      func f() {
      	apply(fmt.Sprintf("%s  containers: %s", head, c))
      }

- id: go-errorf
  why: An error message is no manifest.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      func f() {
      	return fmt.Errorf("apiVersion: %s\nkind: %s\n\tis not supported", a, b)
      }

- id: go-usage-long
  why: A command's help is no manifest.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      var c = &cobra.Command{
      	Example: `
      	# A file:
      	apiVersion: v1
      	kind: Pod
      	...
      	`,
      }

- id: go-delims
  why: The template has delimiters of its own.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      const a = `apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: [[ .Name ]]
      spec:
        replicas: [[ .N ]]
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: main
              image: web:1
      [[- if .X ]]
              tty: true
      [[- end ]]
      `
      func f() {
      	template.New("").Delims("[[", "]]").Parse(a)
      }

- id: go-expandenv
  why: The variables are expanded before use.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      var a = os.ExpandEnv(`apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web-$name
      spec:
        replicas: $N
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: main
              image: web:1
      `)

- id: go-json-patch
  why: A patch lacks fields by design.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      const a = `{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"a"},"spec":{"replicas":%d}}`
      func f() {
      	c.Patch(ctx, n, types.ApplyPatchType, []byte(fmt.Sprintf(a, 1)))
      }

- id: go-replace-elsewhere
  why: Another file replaces the word.
  label: model-labelled
  verdict: accept
  head:
    pkg/a/a.go: |
      package a

      const a = `apiVersion: v1
      kind: Pod
      metadata:
        name: POD_NAME
      spec:
        containers:
        - name: main
          image: web:1
      `
    pkg/a/u.go: |
      package a

      func f() {
      	apply(strings.ReplaceAll(a, "POD_NAME", n))
      }

- id: go-static-const
  why: A constant names the kubelet's directory.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: pkg/a/a.go
  line: 12
  head:
    pkg/a/a.go: |
      package a

      const dir = "/etc/kubernetes/manifests"
      const a = `apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
        serviceAccountName: a
      `
      func f() {
      	os.WriteFile(filepath.Join(dir, "a.yaml"), []byte(a), 0600)
      }

- id: go-static-elsewhere
  why: Another file writes the pod for the kubelet.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: pkg/a/a.go
  line: 11
  head:
    pkg/a/a.go: |
      package a

      const a = `apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
        serviceAccountName: a
      `
    pkg/a/u.go: |
      package a

      func f() {
      	os.WriteFile("/etc/kubernetes/manifests/a.yaml", []byte(a), 0600)
      }

- id: go-shell-in-go
  why: The string is a script that applies a manifest.
  label: model-labelled
  verdict: reject
  rule: schema
  path: pkg/a/a.go
  line: 13
  head:
    pkg/a/a.go: |
      package a

      const s = `#!/bin/bash
      kubectl apply -f - <<EOF
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
          arg: [a]
      EOF
      `

- id: shell-after-here-string
  why: A here-string comes before the heredoc.
  label: model-labelled
  verdict: reject
  rule: schema
  path: hack/a.sh
  line: 11
  head:
    hack/a.sh: |
      #!/bin/bash
      grep a <<< "$x" && cat <<EOF
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
          arg: [a]
      EOF

- id: shell-delimiter-of-words
  why: A quoted delimiter may hold spaces.
  label: model-labelled
  verdict: reject
  rule: schema
  path: hack/a.sh
  line: 11
  head:
    hack/a.sh: |
      #!/bin/bash
      cat <<'END OF YAML'
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
          arg: [a]
      END OF YAML

- id: shell-second-on-its-line
  why: One command has two heredocs.
  label: model-labelled
  verdict: reject
  rule: schema
  path: hack/a.sh
  line: 13
  head:
    hack/a.sh: |
      #!/bin/bash
      cat <<A >a; cat <<B >b
      x
      A
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
          arg: [a]
      B

- id: shell-envsubst
  why: envsubst fills in the variables.
  label: model-labelled
  verdict: accept
  head:
    hack/a.sh: |
      #!/bin/bash
      envsubst <<'EOF' | kubectl apply -f -
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web-$name
      spec:
        replicas: $n
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: main
              image: web:1
      EOF

- id: shell-delete
  why: To delete an object, its name is enough.
  label: model-labelled
  verdict: accept
  head:
    hack/a.sh: |
      #!/bin/bash
      kubectl delete -f - <<EOF
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      EOF

- id: shell-group
  why: Later commands of the group print the rest.
  label: model-labelled
  verdict: accept
  head:
    hack/a.sh: |
      #!/bin/bash
      {
      cat <<EOF
      apiVersion: v1
      kind: Pod
      metadata:
        name: a
      spec:
        containers:
      EOF
      for c in a b; do
      cat <<EOF
        - name: $c
          image: a
      EOF
      done
      } | kubectl apply -f -

- id: shell-sed-later
  why: sed replaces the word in the file.
  label: model-labelled
  verdict: accept
  head:
    hack/a.sh: |
      #!/bin/bash
      cat > a.yaml <<'EOF'
      apiVersion: v1
      kind: Pod
      metadata:
        name: POD_NAME
      spec:
        containers:
        - name: main
          image: web:1
      EOF
      sed -i "s/POD_NAME/$1/" a.yaml

- id: shell-sed-tab
  why: This sed leaves the indentation alone.
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: hack/a.sh
  line: 3
  head:
    hack/a.sh: |
      #!/bin/bash
      sed "s/A/b/" <<EOF | kubectl apply -f -
      	apiVersion: v1
      	kind: Pod
      	metadata:
      	  name: web
      	spec:
      	  containers:
      	  - name: main
      	    image: web:1
      EOF

- id: shell-var-later
  why: sed replaces the word in the variable.
  label: model-labelled
  verdict: accept
  head:
    hack/a.sh: |
      #!/bin/bash
      X=$(cat <<'EOF'
      apiVersion: v1
      kind: Pod
      metadata:
        name: POD_NAME
      spec:
        containers:
        - name: main
          image: web:1
      EOF
      )
      echo "$X" | sed "s/POD_NAME/$1/" | kubectl apply -f -

- id: shell-static-pod-after-cd
  why: The script has changed to the kubelet's directory.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: hack/a.sh
  line: 12
  head:
    hack/a.sh: |
      #!/bin/bash
      cd /etc/kubernetes/manifests
      cat > a.yaml <<EOF
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
        serviceAccountName: a
      EOF

- id: shell-static-pod-moved
  why: The file is moved to the kubelet's directory.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: hack/a.sh
  line: 11
  head:
    hack/a.sh: |
      #!/bin/bash
      cat > /tmp/a.yaml <<EOF
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
        serviceAccountName: a
      EOF
      sudo mv /tmp/a.yaml /etc/kubernetes/manifests/

- id: shell-static-pod-through-two-variables
  why: The variables lead to the kubelet's directory.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: hack/a.sh
  line: 13
  head:
    hack/a.sh: |
      #!/bin/bash
      K=/etc/kubernetes
      M="$K/manifests"
      cat > "$M/a.yaml" <<EOF
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
        serviceAccountName: a
      EOF

- id: shell-static-no
  why: The pod goes to the API server.
  label: model-labelled
  verdict: accept
  head:
    hack/a.sh: |
      #!/bin/bash
      ls /etc/kubernetes/manifests
      kubectl apply -f - <<EOF
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
        serviceAccountName: a
      EOF

- id: python-percent-tight
  why: The operator formats the string.
  label: model-labelled
  verdict: accept
  head:
    tools/a.py: |
      A = """apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        replicas: %d
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: main
              image: web:1
      """%n

- id: python-template
  why: string.Template fills in the variables.
  label: model-labelled
  verdict: accept
  head:
    tools/a.py: |
      A = Template("""apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web-$name
      spec:
        replicas: $n
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: main
              image: web:1
      """)

- id: python-format-other-module
  why: The fields are for another module to format.
  label: model-labelled
  verdict: accept
  head:
    tools/a.py: |
      A = """apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: {name}
      spec:
        replicas: {n}
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: main
              image: web:1
      """

- id: python-static
  why: The file is opened in the kubelet's directory.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: tools/a.py
  line: 9
  head:
    tools/a.py: |
      A = """apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
        serviceAccountName: a
      """
      with open("/etc/kubernetes/manifests/a.yaml", "w") as f:
          f.write(A)

- id: rust-static
  why: The pod is written to the kubelet's directory.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: src/a.rs
  line: 9
  head:
    src/a.rs: |
      const A: &str = r#"apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
        serviceAccountName: a
      "#;
      fn f() { fs::write("/etc/kubernetes/manifests/a.yaml", A); }

- id: rust-concat
  why: The joined literals have an unknown field.
  label: model-labelled
  verdict: reject
  rule: schema
  path: src/a.rs
  line: 10
  head:
    src/a.rs: |
      const A: &str = concat!(
          "apiVersion: v1\n",
          "kind: Pod\n",
          "metadata:\n",
          "  name: web\n",
          "spec:\n",
          "  containers:\n",
          "  - name: main\n",
          "    image: web:1\n",
          "    arg: [a]\n",
      );

- id: markdown-dots-in-arg
  why: Dots that end a sentence are not an elision.
  label: model-labelled
  verdict: reject
  at_least: warning
  at_most: warning
  rule: schema
  path: docs/a.md
  line: 14
  head:
    docs/a.md: |
      # A

      ```yaml
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
          args:
          - echo "Starting..."
          arg: [a]
      ```

- id: markdown-nameless
  why: An example with no name is a part of an object.
  label: model-labelled
  verdict: accept
  head:
    docs/a.md: |
      # A

      ```yaml
      apiVersion: apps/v1
      kind: Deployment
      spec:
        replicas: 1
      ```

- id: markdown-secret
  why: A Secret in documentation contains placeholder values.
  label: model-labelled
  verdict: accept
  head:
    docs/a.md: |
      # A

      ```yaml
      apiVersion: v1
      kind: Secret
      metadata:
        name: a
      data:
        a: Base64EncodedKey_
        b: </path/x>
      ```

- id: markdown-bullet
  why: A fence may follow a bullet.
  label: model-labelled
  verdict: reject
  at_least: warning
  at_most: warning
  rule: schema
  path: docs/a.md
  line: 12
  head:
    docs/a.md: |
      # A

      - ```yaml
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          containers:
          - name: main
            image: web:1
            arg: [a]
        ```

- id: config-map-script
  why: The script applies a manifest with an unknown field.
  label: model-labelled
  verdict: reject
  rule: schema
  path: deploy/a.yaml
  line: 17
  head:
    deploy/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: a
      data:
        a.sh: |
          #!/bin/sh
          kubectl apply -f - <<EOF
          apiVersion: v1
          kind: Pod
          metadata:
            name: web
          spec:
            containers:
            - name: main
              image: web:1
              arg: [a]
          EOF

- id: cloud-init-static-pod
  why: cloud-init writes the pod for the kubelet.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: deploy/a.yaml
  line: 13
  head:
    deploy/a.yaml: |
      #cloud-config
      write_files:
      - path: /etc/kubernetes/manifests/a.yaml
        content: |
          apiVersion: v1
          kind: Pod
          metadata:
            name: web
          spec:
            containers:
            - name: main
              image: web:1
            serviceAccountName: a

- id: cluster-api-encoded-file
  why: The encoded file is a static pod.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: deploy/a.yaml
  line: 9
  head:
    deploy/a.yaml: |
      apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
      kind: KubeadmConfig
      metadata:
        name: a
      spec:
        files:
        - path: /etc/kubernetes/manifests/a.yaml
          encoding: base64
          content: YXBpVmVyc2lvbjogdjEKa2luZDogUG9kCm1ldGFkYXRhOgogIG5hbWU6IHdlYgpzcGVjOgogIGNvbnRhaW5lcnM6CiAgLSBuYW1lOiBtYWluCiAgICBpbWFnZTogd2ViOjEKICBzZXJ2aWNlQWNjb3VudE5hbWU6IGEK

- id: placeholder-underscores
  why: sed fills in the word.
  label: model-labelled
  verdict: accept
  head:
    a.yaml.in: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        replicas: __REPLICAS__
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: main
              image: web:1

- id: erb-template
  why: It is an ERB template.
  label: model-labelled
  verdict: accept
  head:
    a.yaml.tpl: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        replicas: <%= n %>
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: main
              image: web:1

- id: terraform-template
  why: It is a Terraform template.
  label: model-labelled
  verdict: accept
  head:
    a.yaml.tpl: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers:
        - name: main
          image: web:1
      %{ if a }
          tty: ${a}
      %{ endif }

- id: alert-without-quotes
  why: Without quotes, the braces open a map.
  label: model-labelled
  verdict: reject
  rule: yaml-syntax
  path: deploy/a.yaml
  line: 12
  head:
    deploy/a.yaml: |
      apiVersion: monitoring.coreos.com/v1
      kind: PrometheusRule
      metadata:
        name: a
      spec:
        groups:
        - name: a
          rules:
          - alert: A
            expr: up
            annotations:
              summary: {{ $labels.a }} is down

- id: shell-quoted-string
  why: The string that is piped to kubectl has an unknown field.
  label: model-labelled
  verdict: reject
  rule: schema
  line: 5
  head:
    hack/apply.sh: |
      echo "apiVersion: v1
      kind: Namespace
      metadata:
        name: \"$1\"
        lables: {}
      " | kubectl apply -f -

- id: shell-quoted-strings-in-parts
  why: Each string is only a part, or is filtered before use.
  label: model-labelled
  verdict: accept
  head:
    hack/apply.sh: |
      echo 'apiVersion: v1
      kind: Pod
      metadata:
        name: '"$1"'
      spec: '"$2" | kubectl apply -f -

      NAMESPACE='
      apiVersion: v1
      kind: Namespace
      metadata:
        name: NAME'
      echo "$NAMESPACE" | sed "s/NAME/$1/" | kubectl apply -f -

- id: json-without-kind
  why: The file is a manifest without a `kind`.
  label: model-labelled
  verdict: reject
  rule: schema
  head:
    deploy/shop.json: |
      {"apiVersion": "v1", "metadata": {"name": "shop"}}

- id: json-after-comment
  why: Kubernetes' parser does not support this comment syntax.
  label: model-labelled
  verdict: reject
  head:
    deploy/shop.json: |
      // The shop.
      {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}}

- id: loaded-manifest-with-a-blank-image
  why: The operator loads the manifest, and may fill the image in.
  verdict: reject
  rule: invalid-value
  at_least: warning
  at_most: warning
  label: model-labelled
  head:
    go.mod: "module example.com/shop\n"
    assets/pod.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: main, image: ""}]

- id: custom-resource-with-misspelled-metadata
  why: Whatever its kind, an object with no metadata cannot be applied.
  verdict: reject
  rule: schema
  line: 3
  label: model-labelled
  head:
    app.yaml: |
      apiVersion: example.com/v1
      kind: Shop
      metdata: {name: web}

- id: config-map-with-a-broken-settings-file
  why: The value is no object, and nothing tells which parser reads it.
  verdict: reject
  rule: yaml-syntax
  at_least: warning
  at_most: warning
  label: model-labelled
  head:
    app.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: access}
      data:
        kubeconfig: |
          apiVersion: v1
          kind: Config
          users:
            - name: web
           user: {}

- id: heredoc-doc-with-one-line-of-spaces
  why: This library takes a count of characters from each line, so the lines with tabs still lose them.
  verdict: accept
  label: model-labelled
  head:
    assets.go: "package assets\n\nvar account = heredoc.Doc(`\n\t\tapiVersion: v1\n\t\tkind: ServiceAccount\n\t\tmetadata:\n    name: web\n\t`)\n"

- id: dedent-with-one-line-of-spaces
  why: Python removes only what all lines share, which is nothing here.
  verdict: reject
  rule: yaml-tab
  label: model-labelled
  head:
    assets.py: "ACCOUNT = textwrap.dedent(\"\"\"\n\t\tapiVersion: v1\n\t\tkind: ServiceAccount\n\t\tmetadata:\n    name: web\n\"\"\")\n"

- id: test-script-that-prints-a-mock-response
  verdict: accept
  label: model-labelled
  head:
    hack/test-report.sh: |
      cat > "$work/pod.yaml" <<EOF
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      status: {phase: Running}
      EOF

- id: test-script-that-applies-half-a-pod
  verdict: reject
  label: model-labelled
  head:
    hack/test-report.sh: |
      kubectl apply -f - <<EOF
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      EOF

- id: word-that-a-script-replaces
  verdict: accept
  label: model-labelled
  head:
    deploy/account.yaml: |
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: web
        namespace: TARGET_NAMESPACE
    Makefile: |
      deploy: ; sed -e "s|TARGET_NAMESPACE|$(NS)|g" deploy/account.yaml | kubectl apply -f -

- id: word-that-nothing-replaces
  verdict: reject
  rule: invalid-value
  line: 5
  label: model-labelled
  head:
    deploy/account.yaml: |
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: web
        namespace: TARGET_NAMESPACE
    hack/deploy.sh: |
      export TARGET_NAMESPACE=shop
      sed "s/IMAGE_TAG/$1/" deploy/account.yaml | kubectl apply -f -

- id: word-that-go-replaces-by-a-constant
  verdict: accept
  label: model-labelled
  head:
    assets.go: |
      package assets

      const key = "TARGET_NAMESPACE"

      const account = `apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: web
        namespace: TARGET_NAMESPACE
      `

      func Account(in string) string { return strings.ReplaceAll(account, key, in) }

- id: heredoc-that-a-kustomization-lists-as-a-patch
  verdict: accept
  label: model-labelled
  head:
    hack/scale.sh: |
      cat > "$work/scale.yaml" <<EOF
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {replicas: 2}
      EOF
      cat > "$work/kustomization.yaml" <<EOF
      resources: [../base]
      patches:
      - path: scale.yaml
      EOF

- id: heredoc-that-a-kustomization-lists-as-a-resource
  verdict: reject
  rule: schema
  label: model-labelled
  head:
    hack/scale.sh: |
      cat > "$work/scale.yaml" <<EOF
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {replicas: 2}
      EOF
      cat > "$work/kustomization.yaml" <<EOF
      patches:
      - path: other.yaml
      resources:
      - scale.yaml
      EOF

- id: heredoc-that-yq-completes
  verdict: accept
  label: model-labelled
  head:
    hack/run.sh: |
      cat <<EOF | yq '.spec.containers[0].image = env(IMAGE)' | kubectl apply -f -
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: web}]
      EOF

- id: heredoc-for-standard-error
  verdict: reject
  at_least: warning
  at_most: warning
  label: model-labelled
  head:
    hack/run.sh: |
      cat >&2 <<EOF
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: web
        namespace: Store_front
      EOF

- id: printf-of-several-lines
  verdict: reject
  rule: schema
  line: 7
  label: model-labelled
  head:
    hack/run.sh: |
      printf 'apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        ports:
        - port: %d
          nme: http
      ' 80 | kubectl apply -f -

- id: script-with-no-extension
  verdict: reject
  rule: schema
  line: 7
  label: model-labelled
  head:
    hack/deploy: |
      #!/bin/sh
      kubectl apply -f - <<EOF
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: web
        label: {app: web}
      EOF

- id: template-of-a-script
  verdict: reject
  rule: schema
  line: 7
  label: model-labelled
  head:
    files/boot.sh.template: |
      #!/bin/sh
      kubectl apply -f - <<EOF
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: web
        label: {app: web}
      EOF

- id: heredoc-in-a-workflow
  verdict: reject
  rule: schema
  line: 12
  label: model-labelled
  head:
    .github/workflows/try.yml: |
      on: push
      jobs:
        try:
          steps:
          - run: |
              kubectl apply -f - <<EOF
              apiVersion: v1
              kind: ServiceAccount
              metadata:
                name: web
                namespace: pr-${{ github.run_id }}
                label: {app: web}
              EOF

- id: heredoc-in-a-container
  verdict: reject
  rule: schema
  line: 15
  label: model-labelled
  head:
    pod.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers:
        - name: web
          image: web
          args:
          - |
            kubectl apply -f - <<EOF
            apiVersion: v1
            kind: ServiceAccount
            metadata:
              name: web
              label: {app: web}
            EOF

- id: butane-file
  verdict: reject
  rule: static-pod
  line: 11
  label: model-labelled
  head:
    node.bu: |
      variant: fcos
      storage:
        files:
        - path: /etc/kubernetes/manifests/web.yaml
          contents:
            inline: |
              apiVersion: v1
              kind: Pod
              metadata: {name: web}
              spec:
                serviceAccountName: web
                containers: [{name: web, image: web}]

- id: pod-template-that-a-program-fills-in
  verdict: accept
  label: model-labelled
  head:
    map.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: spark}
      data:
        pod_template.yaml: |
          apiVersion: v1
          kind: Pod
          metadata: {name: web}
          spec:
            containers: [{name: executor}]

- id: comment-between-python-literals
  verdict: reject
  rule: schema
  line: 5
  label: model-labelled
  head:
    make.py: |
      POD = (
          "apiVersion: v1\nkind: Pod\n"
          "metadata: {name: web}\n"  # It is fixed.
          "spec:\n"
          "  containers: [{name: web, image: web, arg: []}]\n"
      )

- id: python-that-completes-what-it-loads
  verdict: accept
  label: model-labelled
  head:
    make.py: |
      pod = yaml.safe_load("""
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: []
      """)
      pod["spec"]["containers"].append(container)

- id: concatenation-of-go-constants
  verdict: accept
  label: model-labelled
  head:
    assets.go: |
      package assets

      const body = `  containers:
        - name: web
          image: web
          args: []
      `

      const header = `apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
      `

      var Pod = header + body

- id: error-in-a-concatenation-of-go-constants
  verdict: reject
  rule: schema
  line: 6
  label: model-labelled
  head:
    assets.go: |
      package assets

      const body = `  containers:
        - name: web
          image: web
          arg: []
      `

      const header = `apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
      `

      var Pod = header + body

- id: stale-bindata-with-no-header
  verdict: reject
  rule: stale-bindata
  label: model-labelled
  head:
    manifests/account.yaml: |
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: web
        namespace: shop
    pkg/bindata.go: |
      package assets

      func bindataRead(data []byte) {}

      var _manifestsAccountYaml = []byte(`apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: web
      `)

      var _bindata = map[string]func() (*asset, error){
        "manifests/account.yaml": manifestsAccountYaml,
      }

- id: stale-bindata-of-a-fork
  verdict: reject
  rule: stale-bindata
  label: model-labelled
  head:
    manifests/account.yaml: |
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: web
        namespace: shop
    pkg/bindata.go: |
      // sources:
      // manifests/account.yaml

      package assets

      func bindataRead(data []byte) {}

      var _bindataManifestsAccountYaml = []byte(`apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: web
      `)

      var _bindata = map[string]func() (*asset, error){
        "manifests/account.yaml": manifestsAccountYaml,
      }

- id: pipeline-tokens
  verdict: accept
  label: model-labelled
  head:
    pod.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        priority: #{Priority}#
        containers:
        - name: web
          image: #{Image}

- id: vault-plugin-keys
  verdict: accept
  label: model-labelled
  head:
    secret.yaml: |
      apiVersion: v1
      kind: Secret
      metadata:
        name: web
        annotations: {avp.kubernetes.io/path: secret/data/web}
      data:
        password: <password>
        user: <path:secret/data/web#user>

- id: jinja-that-starts-with-a-comment
  verdict: accept
  label: model-labelled
  head:
    roles/web/account.yml: |
      {# Ansible fills this in. #}
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: web
        namespace: {{ namespace }}

- id: tool-that-takes-a-key-in-lower-case
  verdict: accept
  label: model-labelled
  head:
    scorecard.yaml: |
      kind: Configuration
      apiversion: scorecard.operatorframework.io/v1alpha3
      metadata: {name: checks}
      stages: []
