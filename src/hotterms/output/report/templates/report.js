// Sorting, filtering and links that open what they point to. The page is complete without them.
// All listeners are on the document, so a fragment that is put in later needs no set-up.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const fold = (text) => text.normalize("NFKC").toLowerCase();
const FEW_ENOUGH_TO_OPEN = 60;

const figure = (story, index) => Number(story.dataset.sort.split(" ")[index]);
const termOf = (story) => story.querySelector(".term").textContent;
const targetOf = (hash) => document.getElementById(hash.slice(1));
const collator = new Intl.Collator(document.documentElement.lang);
const orders = {
  score: (a, b) => figure(a, 0) - figure(b, 0),
  count: (a, b) => figure(b, 1) - figure(a, 1),
  expected: (a, b) => figure(b, 2) - figure(a, 2),
  term: (a, b) => collator.compare(termOf(a), termOf(b)),
};

function reveal(element) {
  for (; element; element = element.parentElement) if (element.matches("details")) element.open = true;
}

const actions = {
  sort(tools) {
    const order = (a, b) => orders[tools.sort.value](a, b) || orders.score(a, b);
    for (const list of all(".list")) list.append(...all(".story", list).sort(order));
  },
  filter(tools) {
    const wanted = fold(tools.filter.value.trim());
    const isNamed = (item) => fold(item.closest("[data-group]")?.dataset.group ?? "").includes(wanted);
    for (const item of all(".story, .band, .entry")) {
      const words = all(".term, .related, .group, q, blockquote, span[title]", item).map((part) => part.textContent);
      const matches = isNamed(item) || fold(words.join("\n")).includes(wanted);
      item.hidden = !matches || (tools.hot.checked && !item.matches(".hot"));
    }
    const filtering = Boolean(wanted) || tools.hot.checked;
    for (const part of all("[data-filtered]")) {
      const hasMatch = part.querySelector(":is(.story, .band, .entry):not([hidden])");
      part.hidden = filtering && !hasMatch && (tools.hot.checked || !isNamed(part));
    }
    for (const link of all(".index a")) link.hidden = targetOf(link.hash).hidden;
    document.getElementById("no-match").hidden = all("[data-filtered]:not([hidden])").length > 0;
    const shown = all(":is(.story, .entry):not([hidden])");
    if (wanted && shown.length <= FEW_ENOUGH_TO_OPEN) shown.forEach((story) => reveal(story.parentElement));
  },
  hot: (tools) => actions.filter(tools),
  expand(tools) {
    for (const details of all("main details")) details.open = tools.expand.checked;
  },
};

document.addEventListener("input", ({ target }) => {
  if (target.form?.matches(".tools")) actions[target.name](target.form.elements);
});
document.addEventListener("submit", (event) => event.preventDefault());

function goTo(target) {
  if (!target) return;
  const [tools] = all(".tools");
  if (tools && target.closest("[hidden]")) {
    tools.elements.filter.value = "";
    tools.elements.hot.checked = false;
    actions.filter(tools.elements);
  }
  reveal(target);
  target.scrollIntoView();
  target.querySelector(":scope > summary")?.focus({ preventScroll: true });
}

// The address may hold a page's own choices, so a link within the page adds nothing to the history.
document.addEventListener("click", (event) => {
  const hash = event.target.closest("main a[href^='#']")?.getAttribute("href");
  const target = hash && targetOf(hash);
  if (!target) return;
  event.preventDefault();
  if (target.matches(".window")) history.replaceState(history.state, "", hash);
  goTo(target);
});
addEventListener("hashchange", () => goTo(targetOf(location.hash)));

// On paper nothing can be clicked, so the hot stories show their evidence.
let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = all("details.story.hot:not([open])");
  for (const story of openedForPrint) story.open = true;
});
addEventListener("afterprint", () => openedForPrint.forEach((story) => (story.open = false)));

{% include "charts.js" %}

document.documentElement.classList.add("scripted");
goTo(targetOf(location.hash));
