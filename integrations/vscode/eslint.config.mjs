import shared from "../../web/eslint.config.js";

export default [{ ignores: ["out"] }, ...shared];
