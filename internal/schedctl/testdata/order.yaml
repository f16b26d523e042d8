apiVersion: osac.openshift.io/v1alpha1
kind: ClusterOrder
metadata:
  name: train
spec:
  templateID: pair
  templateParameters: '{"retention_days": 14}'
  nodeRequests:
    - resourceClass: std
      numberOfNodes: 2
