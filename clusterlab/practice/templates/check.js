// Checks what is typed on a practice sheet.

const ROUNDING = 0.0101; // an answer may differ by one in its second decimal place

/** @param {string} text */
function asNumber(text) {
  return Number(text.replace(",", ".").replace("−", "-"));
}

/** The letters of some observations, in any order and with any separators. @param {string} text */
function asLetters(text) {
  const letters = text.toUpperCase().replace(/\bAND\b|[^A-Z]/g, "");
  return [...letters].sort().join("");
}

/** @param {HTMLInputElement} box */
function isRight({ value, dataset: { answer = "" } }) {
  if (asLetters(answer)) return asLetters(value) === asLetters(answer);
  return Math.abs(asNumber(value) - asNumber(answer)) < ROUNDING;
}

for (const form of document.forms) {
  form.onsubmit = (event) => {
    event.preventDefault();
    for (const box of form.querySelectorAll("input")) {
      const verdict = isRight(box) ? "✓ right" : "✗ not yet";
      box.nextElementSibling?.replaceChildren(box.value.trim() ? verdict : "");
    }
  };
  form.oninput = ({ target }) => {
    if (target instanceof HTMLInputElement) target.nextElementSibling?.replaceChildren();
  };
}
