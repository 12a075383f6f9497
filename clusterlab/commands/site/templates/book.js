// The reader's place in the course: their path, the lessons that they have finished, and their predictions.
export {};

const { course = "", lesson } = document.body.dataset;
const STORE = `clusterlab ${course}`;
const contents = [...document.querySelectorAll("a")].filter((link) => "paths" in link.dataset);
const pathMenu = document.querySelector("select#path");
const pathButtons = [...document.querySelectorAll("button")].filter((button) => button.closest(".paths"));
const finishedBox = document.querySelector("input#finished");

let place = { path: "", finished: /** @type {string[]} */ ([]) };

function recall() {
  try {
    place = { ...place, ...JSON.parse(localStorage.getItem(STORE) ?? "{}") };
  } catch {
    // A browser may forbid storage. The choices then last as long as this page.
  }
  showPlace();
}

/** @param {Partial<typeof place>} change */
function remember(change) {
  place = { ...place, ...change };
  showPlace();
  try {
    localStorage.setItem(STORE, JSON.stringify(place));
  } catch {
    // As in recall.
  }
}

/** @param {boolean} isFinished */
function markFinished(isFinished) {
  const others = place.finished.filter((name) => name !== lesson);
  remember({ finished: isFinished && lesson ? [...others, lesson] : others });
}

/** @param {HTMLElement} link */
function isOnPath(link) {
  return (link.dataset.paths ?? "").includes(place.path);
}

function showPlace() {
  for (const link of document.querySelectorAll("a")) {
    link.classList.toggle("finished", place.finished.includes(link.dataset.lesson ?? ""));
  }
  for (const link of contents) link.classList.toggle("off-path", !isOnPath(link));
  for (const button of pathButtons) button.ariaPressed = `${button.value === place.path}`;
  if (pathMenu instanceof HTMLSelectElement) pathMenu.value = place.path;
  if (finishedBox instanceof HTMLInputElement) finishedBox.checked = place.finished.includes(lesson ?? "");

  const here = contents.findIndex((link) => link.dataset.lesson === lesson);
  leadTo("prev", contents.slice(0, here).findLast(isOnPath));
  leadTo("next", contents.slice(here + 1).find(isOnPath));
}

/** @param {string} relation @param {HTMLAnchorElement} [target] none after the end of a path */
function leadTo(relation, target) {
  for (const link of document.querySelectorAll(`nav a[rel=${relation}]`)) {
    link.setAttribute("href", target?.getAttribute("href") ?? "index.html");
    link.querySelector("span")?.replaceChildren(target?.textContent ?? "All lessons");
  }
}

/** Opens what was folded to wait for this question. @param {Element} question */
function openResult(question) {
  let block = question.nextElementSibling;
  for (; block && !block.matches(".cl-question"); block = block.nextElementSibling) {
    for (const each of [block, ...block.querySelectorAll("details")]) {
      if (each.matches("details:is(.result, .afterword)")) each.setAttribute("open", "");
    }
  }
}

recall();
// Also after the Back button, or a change in another tab.
addEventListener("pageshow", recall);
addEventListener("storage", recall);
if (pathMenu instanceof HTMLSelectElement) pathMenu.onchange = () => remember({ path: pathMenu.value });
for (const button of pathButtons) {
  button.onclick = () => remember({ path: button.value === place.path ? "" : button.value });
}
if (finishedBox instanceof HTMLInputElement) finishedBox.onchange = () => markFinished(finishedBox.checked);
document.querySelector(".sides a[rel=next]")?.addEventListener("click", () => markFinished(true));

for (const question of document.querySelectorAll(".cl-question")) {
  for (const option of question.querySelectorAll("summary")) option.onclick = () => openResult(question);
}

const isWide = matchMedia("(min-width: 1240px)"); // as in book.css
const fitContents = () => document.querySelector(".contents details")?.toggleAttribute("open", isWide.matches);
fitContents();
isWide.addEventListener("change", fitContents);
const sidebar = document.querySelector(".contents");
const current = sidebar?.querySelector("[aria-current]");
if (current instanceof HTMLElement) sidebar?.scrollTo(0, current.offsetTop - innerHeight / 3);
