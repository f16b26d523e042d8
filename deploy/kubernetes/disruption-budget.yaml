apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: schedulerd
spec:
  maxUnavailable: 1
  # With the database down no replica is ready, and that must not block the draining of nodes.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: schedulerd
