apiVersion: 1
providers:
  - name: sledsched
    type: file
    options:
      path: /etc/grafana/dashboards
