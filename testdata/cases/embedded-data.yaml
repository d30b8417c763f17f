- id: data-json-trailing-comma
  why: JSON has no trailing commas.
  label: model-labelled
  verdict: reject
  rule: embedded-syntax
  path: a.yaml
  line: 8
  at_most: warning
  head:
    a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: app
      data:
        a.json: |
          {
            "a": 1,
          }

- id: data-json-missing-comma
  why: Braces within a string on another line are no placeholder.
  label: model-labelled
  verdict: reject
  rule: embedded-syntax
  path: a.yaml
  line: 10
  at_most: warning
  head:
    a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: app
      data:
        a.json: |
          {
            "legend": "{{instance}}",
            "a": 1
            "b": 2
          }

- id: data-json-supersets
  why: Comments, JSON Lines and the trailing commas of .NET settings are accepted by their readers.
  label: model-labelled
  verdict: accept
  head:
    a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: app
      data:
        a.json: |
          {
            // comment
            "a": 1,
          }
        b.json: |
          {"a": 1}
          {"a": 2}
        appsettings.json: |
          {"a": 1,}

- id: data-toml-unquoted-string
  why: A TOML string needs quotes.
  label: model-labelled
  verdict: reject
  rule: embedded-syntax
  path: a.yaml
  line: 9
  at_most: warning
  head:
    a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: app
      data:
        a.toml: |
          [server]
          port = 80
          host = example.com

- id: data-placeholders
  why: Each text parses once its placeholders are replaced.
  label: model-labelled
  verdict: accept
  head:
    a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: app
      data:
        a.json: |
          {"port": ${PORT}}
        b.json: |
          {
            "port": PORT_NUMBER,
            "a": 1
          }
        c.json: |
          {"a": "{{ env "A" }}"}
        a.toml: |
          port = $PORT
          host = %s
        a.yaml: |
          a:
          	{{- if .b }}
            b: {{ .b }}
          	{{- else }}
            - c
          	{{- end }}
        b.yaml: |
          a: 1
          ${EXTRA}
          b: @B@
        c.yaml: |
          {% for a in b %}
          - {{ a }}
          {% endfor %}
          b: 1

- id: data-yaml-other-parsers
  why: Only Kubernetes rejects these, and it does not parse the value.
  label: model-labelled
  verdict: accept
  head:
    a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: app
      data:
        a.yaml: |
          a: .inf
          [b, c]: !include d.yaml
          e: 1
          e: 2
        b.yaml: |
          make: |
            all:
            	cc

- id: data-tab-in-template
  why: The tab is rendered whatever the data is.
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: a.yaml
  line: 11
  at_most: warning
  head:
    a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: app
      data:
        a.yaml: |
          a:
            {{- if .b }}
            b: {{ .b }}
            {{- end }}
          	c: 1

- id: data-secret-tab
  why: The YAML in a Secret has a tab as indentation.
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: a.yaml
  line: 8
  at_most: warning
  head:
    a.yaml: |
      apiVersion: v1
      kind: Secret
      metadata:
        name: app
      stringData:
        a.yml: |
          route:
          	receiver: mail

- id: data-chart-value-tab
  why: A chart value that is named like a YAML file has a tab as indentation.
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: chart/values.yaml
  line: 5
  at_most: warning
  head:
    chart/values.yaml: |
      files:
        rules.yaml: |
          groups:
          - name: a
          	rules: []
    chart/Chart.yaml: |
      apiVersion: v2
      name: app
      version: 1.0.0

- id: data-release-value
  why: A value of a HelmRelease that is named like a JSON file does not parse.
  label: model-labelled
  verdict: reject
  rule: embedded-syntax
  path: a.yaml
  line: 11
  at_most: warning
  head:
    a.yaml: |
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: app
      spec:
        interval: 1h
        chartRef: {kind: OCIRepository, name: app}
        values:
          files:
            a.json: |
              {"a": [1, 2}

- id: data-chart-loop
  why: A variant renders one iteration, whose comma the last iteration omits.
  label: model-labelled
  verdict: accept
  head:
    chart/templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: app
      data:
        a.json: |
          [
          {{- range $i, $a := .Values.a }}
            "{{ $a }}"{{ if lt (add1 $i) (len $.Values.a) }},{{ end }}
          {{- end }}
          ]
    chart/Chart.yaml: |
      apiVersion: v2
      name: app
      version: 1.0.0

- id: data-go-decoder-tab
  why: The string is passed to a YAML decoder.
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: app.go
  line: 4
  at_most: warning
  head:
    app.go: |
      package app

      const defaults = `server:
      	port: 80
      `

      func load(out any) error {
      	return yaml.Unmarshal([]byte(defaults), out)
      }

- id: data-go-decoder-json
  why: The string is passed to a JSON decoder.
  label: model-labelled
  verdict: reject
  rule: embedded-syntax
  path: app.go
  line: 5
  at_most: warning
  head:
    app.go: |
      package app

      const defaults = `{
      	"a": 1
      	"b": 2
      }`

      func load(out any) error {
      	return json.Unmarshal([]byte(defaults), out)
      }

- id: data-go-dedented
  why: The indentation is removed before the string is decoded.
  label: model-labelled
  verdict: accept
  head:
    app.go: |
      package app

      const defaults = `
      	server:
      	  port: 80
      `

      func load(out any) error {
      	return yaml.Unmarshal([]byte(dedent.Dedent(defaults)), out)
      }

- id: data-go-printed
  why: Nothing parses the string.
  label: model-labelled
  verdict: accept
  head:
    app.go: |
      package app

      const defaults = `server:
      	port: 80
      `

      func load(out any) error {
      	return print(defaults)
      }

- id: data-python-decoder-tab
  why: The string is passed to a YAML decoder.
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: app.py
  line: 5
  at_most: warning
  head:
    app.py: |
      import yaml

      TEXT = """
      server:
      	port: 80
      """
      config = yaml.safe_load(TEXT)

- id: data-heredoc-tab
  why: The script writes a YAML file with a tab as indentation.
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: setup.sh
  line: 4
  at_most: warning
  head:
    setup.sh: |
      cat > "$dir/agent.yaml" <<EOF
      server:
        host: $HOST
      	port: 80
      EOF

- id: data-heredoc-parts
  why: The shell strips the tabs of the first file, and the second is written in parts.
  label: model-labelled
  verdict: accept
  head:
    setup.sh: |
      cat > a.yaml <<-EOF
      	server:
      	  port: 80
      	EOF
      cat > b.json <<EOF
      {
        "a": 1,
      EOF
      cat >> b.json <<EOF
        "b": 2
      }
      EOF
