// Present: the same page, with all but one section, question or widget hidden.
export {};

const SMALLEST_ZOOM = 0.6; // a slide that is still too tall scrolls
const ZOOM_STEP = 0.03;
const STRETCH = 1.1; // a slide may be this much too tall, and shrink, so that few end with one line
const ALONE = ".cl-question, .cl-recorded";
const HEADING = ".opening, h1, h2, h3";
const NOT_SHOWN = "summary, noscript, script, style, .set-up, .note, .cl-cue";
const MAKES_WIDGET = "pre.code:has(+ .cl-recorded, + .result > .cl-recorded)"; // as in slides.css
const TAKES_ARROWS = "input, select, textarea, .cl-widget [tabindex]";

const main = document.querySelector("main") ?? document.body;
const presentButton = document.getElementById("present");
const results = [...main.querySelectorAll(".result")];

/** @type {Element[][]} */
let slides = [];
let number = 0;
/** @type {Element[]} the folds that the reader had opened */
let openBefore = [];

/** A prediction's result is a fold, whose parts get slides of their own. */
function blocks() {
  const all = [...main.children].flatMap((each) => (results.includes(each) ? [...each.children] : [each]));
  return all.filter((each) => !each.matches(`${NOT_SHOWN}, ${MAKES_WIDGET}`));
}

/** The height in which a slide must fit. */
function room() {
  const { paddingTop, paddingBottom } = getComputedStyle(document.body);
  return innerHeight - parseFloat(paddingTop) - parseFloat(paddingBottom);
}

/** @param {Element[]} slide @param {Element} block */
function belongsOn(slide, block) {
  if (block.matches(`${ALONE}, ${HEADING}`) || slide[0].matches(".cl-recorded")) return false;
  if (slide.at(-1)?.matches(".cl-question")) return false;
  if (block.matches("details:not(.afterword)")) return true; // a closed hint or solution
  return fitTogether(slide[0], block) || isOnlyHeading(slide);
}

/** @param {Element} first @param {Element} last */
function fitTogether(first, last) {
  return last.getBoundingClientRect().bottom - first.getBoundingClientRect().top <= STRETCH * room();
}

/** @param {Element[]} slide */
function isOnlyHeading(slide) {
  return slide.every((each) => each.matches("h2, h3"));
}

/** Code goes with its output, and a sentence with its list. @param {Element[]} slide @param {Element} block */
function leadsTo(slide, block) {
  const last = slide[slide.length - 1];
  if (isOnlyHeading(slide.slice(0, -1)) || block.matches(`${ALONE}, ${HEADING}`)) return false;
  if (!fitTogether(last, block)) return false;
  return last.matches("pre.code") ? !block.matches("p") : last.textContent?.trim().endsWith(":");
}

/** Measured with every block shown, at the size of the slides. */
function divide() {
  const afterwords = [...main.querySelectorAll(".afterword:not([open])")];
  main.classList.remove("divided");
  main.style.zoom = "";
  for (const fold of afterwords) fold.setAttribute("open", "");
  slides = [];
  for (const block of blocks()) {
    const last = slides.at(-1);
    const asksUnderHeading = last && isOnlyHeading(last) && block.matches(".cl-question");
    if (last && (asksUnderHeading || belongsOn(last, block))) last.push(block);
    else slides.push([...(last && leadsTo(last, block) ? last.splice(-1) : []), block]);
  }
  for (const fold of afterwords) fold.removeAttribute("open");
  main.classList.add("divided");
}

/** @param {number} wanted */
function show(wanted) {
  number = Math.max(0, Math.min(wanted, slides.length - 1));
  const slide = slides[number];
  for (const block of [...slides.flat(), ...results]) {
    block.classList.toggle("on-slide", slide.some((each) => block.contains(each)));
  }
  document.getElementById("slide-number")?.replaceChildren(`${number + 1} / ${slides.length}`);
  scrollTo(0, 0);
  fit();
}

/** In steps, since text wraps anew and a picture keeps its width. */
function fit() {
  main.style.zoom = "";
  for (let zoom = 1 - ZOOM_STEP; zoom >= SMALLEST_ZOOM && main.getBoundingClientRect().height > room(); zoom -= ZOOM_STEP) {
    main.style.zoom = `${zoom}`;
  }
}

/** The right answers on this slide, and any words that wait for them, while they are hidden. */
function unrevealed() {
  const folds = [...main.querySelectorAll(".cl-question.on-slide > details, .afterword.on-slide")];
  const isRight = (/** @type {Element} */ option) => option.querySelector("div > b")?.textContent?.startsWith("✓");
  return folds.filter((each) => !each.hasAttribute("open") && (each.matches(".afterword") || isRight(each)));
}

function forward() {
  const hidden = unrevealed();
  for (const fold of hidden) fold.setAttribute("open", "");
  show(hidden.length ? number : number + 1);
}

/** @param {Element[]} folds */
function openOnly(folds) {
  for (const fold of main.querySelectorAll("details")) fold.open = folds.includes(fold);
}

/** @param {boolean} isPresenting */
function dress(isPresenting) {
  document.body.classList.toggle("presenting", isPresenting);
  document.body.classList.toggle("cl-large", isPresenting);
}

function start() {
  openBefore = [...main.querySelectorAll("details[open]")];
  openOnly(results);
  dress(true);
  divide();
  show(number);
  document.documentElement.requestFullscreen?.().catch(() => {}); // the window will do
}

function stop() {
  if (!isPresenting()) return;
  dress(false);
  openOnly(openBefore);
  main.classList.remove("divided");
  main.style.zoom = "";
  if (document.fullscreenElement) document.exitFullscreen();
  presentButton?.focus();
}

function isPresenting() {
  return document.body.classList.contains("presenting");
}

/** A clicker sends Page Up and Page Down. They work even while a widget has the arrow keys.
 * @param {KeyboardEvent} event */
function onKey(event) {
  if (!isPresenting() || event.altKey || event.ctrlKey || event.metaKey) return;
  const back = () => show(number - 1);
  const isInControl = event.target instanceof Element && event.target.matches(TAKES_ARROWS);
  /** @type {Record<string, () => void>} */
  const others = { ArrowRight: forward, ArrowLeft: back, Home: () => show(0), End: () => show(Infinity), Escape: stop };
  /** @type {Record<string, () => void>} */
  const actions = { PageDown: forward, PageUp: back, ...(isInControl ? {} : others) };
  if (!(event.key in actions)) return;
  event.preventDefault();
  event.stopPropagation();
  actions[event.key]();
}

function onResize() {
  if (!isPresenting()) return;
  const [first] = slides[number];
  divide();
  show(slides.findIndex((slide) => slide.includes(first)));
}

const buttons = { present: start, "stop-presenting": stop, "next-slide": forward, "previous-slide": () => show(number - 1) };
for (const [id, action] of Object.entries(buttons)) document.getElementById(id)?.addEventListener("click", action);
presentButton?.removeAttribute("hidden");
addEventListener("keydown", onKey, true);
addEventListener("resize", onResize);
main.addEventListener("toggle", () => isPresenting() && fit(), true);
// In full screen the browser keeps Escape for itself.
document.addEventListener("fullscreenchange", () => document.fullscreenElement || stop());
