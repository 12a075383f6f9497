// Checks what is typed on a practice sheet.

const ROUNDING = 0.0101; // an answer may differ by one in its second decimal place
const ROUGH_ROUNDING = 0.0501; // what rounding to one decimal place can change
const OBSERVATIONS = "ABCDEFGHI"; // no problem has more
const COUNTS = "zero one two three four five six seven eight nine ten".split(" ");

const DECIMAL = String.raw`(?:\d+(?:\.\d+)?|\.\d+)`;
const UNIT = String.raw`[a-z²]*\.?`;
const NUMBER = new RegExp(
  String.raw`^([+-]?) ?(√|sqrt)? ?\(?(${DECIMAL})\)?(?: ?/ ?(${DECIMAL}))? ?${UNIT}$`,
);

const RIGHT = "✓ right";
const WRONG = "✗ not yet";
const CLOSE = "Close. Keep two decimal places in every step.";
const EMPTY = "Type your answer in this box.";
const NOT_A_NUMBER = "I cannot read that. Type a number, such as 3.25.";
const NOT_LETTERS = "I cannot read that. Type letters, such as A, C.";

/** With one kind of dash and of space, and with no "x =" in front. @param {string} text */
function tidied(text) {
  const answer = text.replace(/^.*[=≈~]/, "");
  return answer.replace(/\p{Dash}/gu, "-").replace(/\s+/g, " ").trim();
}

/** A decimal, a fraction or a square root, with any unit. Otherwise NaN. @param {string} text */
function asNumber(text) {
  const digits = tidied(text)
    .toLowerCase()
    .replace(/[,·]/g, ".")
    .replace(/^[a-z]+/, (word) => (COUNTS.includes(word) ? `${COUNTS.indexOf(word)}` : word));
  const parts = NUMBER.exec(digits);
  if (!parts) return NaN;
  const [, sign, root, top, bottom = "1"] = parts;
  const size = (root ? Math.sqrt(Number(top)) : Number(top)) / Number(bottom);
  return sign === "-" ? -size : size;
}

/** The letters of some observations, in any order and with any separators. @param {string} text */
function asLetters(text) {
  const letters = text.toUpperCase().replace(/\b(AND|ONLY)\b|[^\p{L}\d]/gu, "");
  return [...new Set(letters)].sort().join("");
}

/** "A-D" and "A to D" become "ABCD". @param {string} text */
function withRangesFilled(text) {
  return text.toUpperCase().replace(/\b([A-Z]) ?(?:-|TO|\.\.+|…) ?([A-Z])\b/g, (_, first, last) => {
    const between = [...OBSERVATIONS].filter((letter) => first < letter && letter < last);
    return [first, ...between, last].join("");
  });
}

/** @param {string} typed @param {string} answer */
function verdictOnLetters(typed, answer) {
  const listed = asLetters(tidied(typed));
  const filled = asLetters(withRangesFilled(tidied(typed)));
  // A dash may join a pair or give a range, so either reading is accepted.
  if ([listed, filled].includes(asLetters(answer))) return RIGHT;
  const isReadable = filled && [...filled].every((letter) => OBSERVATIONS.includes(letter));
  return isReadable ? WRONG : NOT_LETTERS;
}

/** @param {number} typed @param {number} answer */
function verdictOnNumber(typed, answer) {
  if (!Number.isFinite(typed)) return NOT_A_NUMBER;
  const error = Math.abs(typed - answer);
  if (error < ROUNDING) return RIGHT;
  const isRoundedToWhole = Math.abs(answer) > 1 && typed === Math.round(answer);
  return error < ROUGH_ROUNDING || isRoundedToWhole ? CLOSE : WRONG;
}

/** @param {HTMLInputElement} box */
function verdictOn({ value, dataset: { answer = "" } }) {
  if (!value.trim()) return EMPTY;
  const number = asNumber(answer);
  if (Number.isNaN(number)) return verdictOnLetters(value, answer);
  return verdictOnNumber(asNumber(value), number);
}

for (const form of document.forms) {
  form.onsubmit = (event) => {
    event.preventDefault();
    for (const box of form.querySelectorAll("input")) {
      box.nextElementSibling?.replaceChildren(verdictOn(box));
    }
  };
  form.oninput = ({ target }) => {
    if (target instanceof HTMLInputElement) target.nextElementSibling?.replaceChildren();
  };
}
