apiVersion: 1

providers:
  - name: Ridge
    type: file
    options:
      path: /etc/grafana/dashboards
