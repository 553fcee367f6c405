# PostgreSQL and Grafana for one team. README.md says how to start them.
name: ridge

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, as README.md shows}
      RIDGE_DATABASE_PASSWORD: ${RIDGE_DATABASE_PASSWORD:?set it in .env, as README.md shows}
      GRAFANA_DATABASE_PASSWORD: ${GRAFANA_DATABASE_PASSWORD:?set it in .env, as README.md shows}
    ports:
      - ${LISTEN_ADDRESS:-127.0.0.1}:5432:5432
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./roles.sql:/docker-entrypoint-initdb.d/roles.sql:ro
    healthcheck:
      # Over TCP, which the server opens only after it has run roles.sql.
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 5s
      retries: 12

  grafana:
    image: grafana/grafana:13.3.1
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_ADMIN_PASSWORD:?set it in .env, as README.md shows}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/ridge.json
      GRAFANA_DATABASE_PASSWORD: ${GRAFANA_DATABASE_PASSWORD:?set it in .env, as README.md shows}
    ports:
      - ${LISTEN_ADDRESS:-127.0.0.1}:3000:3000
    volumes:
      - grafana:/var/lib/grafana
      - ./provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./dashboards:/etc/grafana/dashboards:ro

volumes:
  grafana:
  postgres:
