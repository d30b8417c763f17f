- id: jinja-unknown-field
  why: One branch has a misspelled field.
  label: model-labelled
  verdict: reject
  rule: schema
  path: roles/app/templates/a.yml.j2
  line: 6
  head:
    roles/app/templates/a.yml.j2: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: {{ name }}
      {% if labels is defined %}
        lables:
          {{ labels | to_nice_yaml | indent(4) }}
      {% endif %}

- id: jinja-indented-tag
  why: Ansible keeps the indentation of a block tag, and removes its line break.
  label: model-labelled
  verdict: reject
  rule: yaml-syntax
  path: roles/app/templates/a.yml.j2
  line: 8
  head:
    roles/app/templates/a.yml.j2: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: {{ name }}
      data:
        a: b
        {% if c %}
        c: d
        {% endif %}
    roles/app/tasks/main.yml: |
      - ansible.builtin.template:
          src: a.yml.j2
          dest: "/tmp/a.yml"

- id: jinja-indented-tag-lstrip
  why: The task sets `lstrip_blocks`.
  label: model-labelled
  verdict: accept
  head:
    roles/app/templates/a.yml.j2: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: {{ name }}
      data:
        a: b
        {% if c %}
        c: d
        {% endif %}
    roles/app/tasks/main.yml: |
      - ansible.builtin.template:
          src: a.yml.j2
          dest: "/tmp/a.yml"
          lstrip_blocks: true

- id: jinja-indented-tag-header
  why: The header sets `lstrip_blocks`.
  label: model-labelled
  verdict: accept
  head:
    roles/app/templates/a.yml.j2: |
      #jinja2: lstrip_blocks: True
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: {{ name }}
      data:
        a: b
        {% if c %}
        c: d
        {% endif %}
    roles/app/tasks/main.yml: |
      - ansible.builtin.template:
          src: a.yml.j2
          dest: "/tmp/a.yml"

- id: jinja-indented-tag-unknown-program
  why: The options of the program that renders the template are unknown.
  label: model-labelled
  verdict: accept
  head:
    a.yaml.j2: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: {{ name }}
      data:
        a: b
        {% if c %}
        c: d
        {% endif %}

- id: jinja-static-pod
  why: The task writes the Pod to the directory of the kubelet.
  label: model-labelled
  verdict: reject
  rule: static-pod
  path: roles/app/templates/a.yml.j2
  line: 11
  head:
    roles/app/templates/a.yml.j2: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: a
      spec:
        containers:
        - name: main
          image: registry.example.com/app:1.0
        volumes:
        - name: a
          configMap: {name: "{{ name }}"}
    roles/app/tasks/main.yml: |
      - ansible.builtin.template:
          src: a.yml.j2
          dest: "{{ manifest_dir }}/a.yml"
    roles/common/defaults/main.yml: |
      config_dir: /etc/kubernetes
      manifest_dir: "{{ config_dir }}/manifests"

- id: jinja-ordinary-pod
  why: The task writes the Pod to another directory.
  label: model-labelled
  verdict: accept
  head:
    roles/app/templates/a.yml.j2: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: a
      spec:
        containers:
        - name: main
          image: registry.example.com/app:1.0
        volumes:
        - name: a
          configMap: {name: "{{ name }}"}
    roles/app/tasks/main.yml: |
      - ansible.builtin.template:
          src: a.yml.j2
          dest: "/tmp/a.yml"

- id: jinja-include
  why: The included template may supply the containers.
  label: model-labelled
  verdict: accept
  head:
    roles/app/templates/a.yml.j2: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: a
      spec:
      {% include 'spec.j2' %}
        hostNetwork: true

- id: jinja-included
  why: The including template supplies the rest of the object.
  label: model-labelled
  verdict: accept
  head:
    roles/app/templates/header.yml.j2: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: a
    roles/app/templates/a.yml.j2: |
      {% include 'header.yml.j2' %}
      spec: {{ spec }}

- id: jinja-without-extension
  why: A template of a role is Jinja whatever its extension.
  label: model-labelled
  verdict: reject
  rule: yaml-tab
  path: roles/app/templates/a.yml
  line: 6
  head:
    roles/app/templates/a.yml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: {{ name }}
      {% for key in keys %}
      	{{ key }}: a
      {% endfor %}
    roles/app/tasks/main.yml: |
      - ansible.builtin.template:
          src: a.yml.j2
          dest: "/tmp/a.yml"

- id: jinja-extension-tag
  why: A tag of an extension cannot be parsed, which is no finding.
  label: model-labelled
  verdict: accept
  head:
    roles/app/templates/a.yml.j2: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: {{ name }}
      {% load_yaml as a %}
      	b
      {% endload %}

- id: jinja-trimmed-line-break
  why: The output of `to_nice_yaml` ends with the line break that the trim marker removes.
  label: model-labelled
  verdict: accept
  head:
    roles/app/templates/a.yml.j2: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: a
      spec:
        containers:
        - name: main
          image: registry.example.com/app:1.0
      {% if a %}
        tolerations:
          {{ a | to_nice_yaml | indent(4) }}
      {%- endif %}
        hostNetwork: true
    roles/app/tasks/main.yml: |
      - ansible.builtin.template:
          src: a.yml.j2
          dest: "/tmp/a.yml"

- id: jinja-custom-delimiters
  why: The template has delimiters of its own.
  label: model-labelled
  verdict: accept
  head:
    a.yaml.j2: |
      apiVersion: v1
      kind: Namespace
      metadata:
      #% if a %#
        name: a-#{ a }#
      #% else %#
        name: b
      #% endif %#

- id: jinja-deleted-object
  why: A task deletes the object, which needs only its name.
  label: model-labelled
  verdict: accept
  head:
    roles/app/templates/a.yml.j2: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: {{ name }}
    roles/app/tasks/main.yml: |
      - kubernetes.core.k8s:
          state: absent
          template: a.yml.j2
