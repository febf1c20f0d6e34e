import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "build-*/", "tests/bench/js/programs/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
