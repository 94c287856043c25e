import js from "@eslint/js";
import globals from "globals";

const MARKUP_FROM_TEXT = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-console": "error",
      "no-restricted-properties": ["error", ...MARKUP_FROM_TEXT.map((property) => ({ property }))],
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
];
