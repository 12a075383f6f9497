import js from "@eslint/js";
import globals from "globals";

// These are older than the linter. Take one off the list when you rewrite it, and add none.
const OLDER = [
  "axes", "bars", "controls", "dendrogram", "diagram", "dom", "dots", "editing", "footer",
  "hierarchy", "intake", "labels", "leaves", "mail", "matrix", "motion", "packing", "page",
  "phenon", "scatter", "section", "sheet", "stage", "view", "widget",
];

export default [
  { ignores: OLDER.map((name) => `clusterlab/widgets/browser/static/${name}.js`) },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
