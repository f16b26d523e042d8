apiVersion: v1
kind: Service
metadata:
  name: schedulerd
spec:
  selector:
    app.kubernetes.io/name: schedulerd
  ports:
    - name: http
      port: 8080
      targetPort: http
---
# For Prometheus, which must scrape each replica by itself, ready or not.
apiVersion: v1
kind: Service
metadata:
  name: schedulerd-replicas
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: schedulerd
  ports:
    - name: http
      port: 8080
      targetPort: http
