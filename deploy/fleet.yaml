# Warm Harena servers under Agones, with one match each. See docs/deploying.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: harena
data:
  matches.toml: |
    format = 1

    [matches.main]
    port = 27960
    log = "stdout"
    cvars = { sv_hostname = "Harena", sv_maxclients = 12, bot_minplayers = 4 }
---
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: harena
spec:
  replicas: 2
  template:
    spec:
      # One for each match.
      ports:
        - name: main
          portPolicy: Dynamic
          containerPort: 27960
          protocol: UDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9090"
        spec:
          # Longer than --drain.
          terminationGracePeriodSeconds: 330
          containers:
            - name: harena
              # Where you have pushed the image of deploy/Dockerfile.
              image: harena-server:0.1.0
              args:
                - --matches=/etc/harena/matches.toml
                - --agones
                - --drain=300
                - --metrics=0.0.0.0:9090
                - --log-format=json
              resources:
                requests:
                  cpu: 100m
                  memory: 128Mi
                # Room for a module's whole budget. Compiling a large mod may need more.
                limits:
                  memory: 1Gi
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
                seccompProfile:
                  type: RuntimeDefault
              volumeMounts:
                - name: matches
                  mountPath: /etc/harena
                  readOnly: true
                - name: home
                  mountPath: /var/lib/harena
          volumes:
            - name: matches
              configMap:
                name: harena
            - name: home
              emptyDir: {}
