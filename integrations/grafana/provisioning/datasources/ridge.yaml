apiVersion: 1

datasources:
  - name: Ridge
    uid: ridge
    type: grafana-postgresql-datasource
    url: postgres:5432
    user: grafana
    jsonData:
      database: ridge
      # The connection stays inside the compose network.
      sslmode: disable
      postgresVersion: 1500
    secureJsonData:
      # Without braces, so that a $ in the password is not expanded in its turn.
      password: $GRAFANA_DATABASE_PASSWORD
