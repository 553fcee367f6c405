import type { Builder, Dataquery } from "@grafana/grafana-foundation-sdk/cog";

export const POSTGRES = "grafana-postgresql-datasource";
export const DATA_SOURCE = { type: POSTGRES, uid: "${source}" };

/**
 * A variable as an SQL string. Values are keys and ids, never names: Grafana's quoting alters a
 * name that holds ", and its macros rewrite one that holds $__.
 */
export const text = (variable: string) => "${" + variable + ":sqlstring}";

/** A variable with no choices is empty, which must select nothing rather than fail. */
export const id = (variable: string) => `nullif(${text(variable)}, '')::bigint`;

/** On one line, with single spaces. */
export const compact = (sql: string) => sql.trim().replace(/\s+/g, " ");

/** The SDK has no builder for SQL data sources. */
export function query(sql: string): Builder<Dataquery> {
  const target = {
    refId: "A",
    editorMode: "code",
    format: "table",
    rawQuery: true,
    rawSql: compact(sql),
    _implementsDataqueryVariant: () => undefined,
  };
  return { build: () => target };
}
