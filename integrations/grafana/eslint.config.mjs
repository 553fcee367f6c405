import shared from "../../web/eslint.config.js";

export default [
  ...shared,
  // The SDK prefers its second schema of dashboards, which Grafana 11 cannot load.
  { files: ["src/dashboard.ts"], rules: { "@typescript-eslint/no-deprecated": "off" } },
];
