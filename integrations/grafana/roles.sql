-- For psql 15 or later, as a superuser. Makes the database "ridge", the role that imports into it,
-- and one for Grafana that can only read: anyone who can open a dashboard can send any query.
\set ON_ERROR_STOP on
\getenv ridge_password RIDGE_DATABASE_PASSWORD
\getenv grafana_password GRAFANA_DATABASE_PASSWORD

create role ridge login password :'ridge_password';
create role grafana login password :'grafana_password';
alter role grafana set statement_timeout = '30s';

create database ridge owner ridge encoding 'UTF8' template template0;
revoke all on database ridge from public;
grant connect on database ridge to grafana;

\connect ridge
create schema ridge authorization ridge;
grant usage on schema ridge to grafana;
alter default privileges for role ridge in schema ridge grant select on tables to grafana;
