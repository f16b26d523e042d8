apiVersion: apps/v1
kind: Deployment
metadata:
  name: schedulerd
  labels:
    app.kubernetes.io/name: schedulerd
spec:
  replicas: 3
  minReadySeconds: 10
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/name: schedulerd
  template:
    metadata:
      labels:
        app.kubernetes.io/name: schedulerd
    spec:
      automountServiceAccountToken: false
      # The links of a Service called schedulerd would share the prefix of the program's own variables.
      enableServiceLinks: false
      # The pause, the shutdown timeout, and a margin.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: schedulerd
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: schedulerd
      containers:
        - name: schedulerd
          image: sledsched
          args: [serve, "--listen=:8080", --shutdown-timeout=20s]
          env:
            - name: SCHEDULERD_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: schedulerd, key: database-url}
            - name: SCHEDULERD_ADMIN_TOKEN
              valueFrom:
                secretKeyRef: {name: schedulerd, key: admin-token}
          ports:
            - name: http
              containerPort: 8080
          # A replica listens only once it has migrated the database. Allow that ten minutes.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 300
          # Liveness leaves the database out, since a restart would not mend it.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3 # the replica gives its database 2
          lifecycle:
            # SIGTERM closes the listener at once, so wait until the proxies have dropped this pod.
            preStop:
              sleep:
                seconds: 10
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
