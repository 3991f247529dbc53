// Fetches the report's body for the chosen options, again every few seconds. Runs after report.js.
const REFRESH_MS = 5000;
const byId = (id) => document.getElementById(id);
const main = document.querySelector("main");
const fields = byId("query").elements;
let term = "";
let shown = null;
let newest = 0;
let timer;

function query() {
  const { day, until, window, history, method } = fields;
  const at = day.value && `${day.value} ${until.value}`.trim();
  const given = Object.entries({ at, window: window.value, history: history.value, method: method.value, term });
  return new URLSearchParams(given.filter(([, value]) => value));
}

// Replaces the list, and keeps what the reader has opened, typed and chosen in it.
function show(html) {
  if (html === shown) return;
  shown = html;
  const key = (story) => story.parentElement.querySelector("h2")?.textContent + termOf(story);
  const opened = new Map(all("details.story").map((story) => [key(story), story.open]));
  const [tools] = all(".tools");
  const focused = document.activeElement;
  main.innerHTML = html;
  for (const story of all("details.story")) story.open = opened.get(key(story)) ?? story.open;
  const [fresh] = all(".tools");
  if (!fresh) return;
  fresh.hidden = false;
  if (!tools) return;
  fresh.replaceWith(tools);
  actions.sort(tools.elements);
  actions.filter(tools.elements);
  if (tools.contains(focused)) focused.focus({ preventScroll: true });
}

async function refresh() {
  clearTimeout(timer);
  const mine = ++newest;
  const token = sessionStorage.getItem("token");
  let problem = "";
  try {
    const response = await fetch(`${main.dataset.view}?${query()}`, {
      headers: token ? { Authorization: `Bearer ${token}` } : {},
    });
    const body = await response.text();
    if (mine !== newest) return;
    byId("sign-in").hidden = response.status !== 401;
    show(response.ok ? body : "");
    if (response.ok) byId("checked").textContent = new Date().toLocaleTimeString(document.documentElement.lang);
    else problem = JSON.parse(body).detail;
  } catch {
    if (mine !== newest) return;
    problem = byId("problem").dataset.offline;
  }
  byId("problem").textContent = problem;
  main.ariaBusy = false;
  if (byId("sign-in").hidden && !document.hidden) timer = setTimeout(refresh, REFRESH_MS);
}

function ask() {
  term = fields.term.value.trim();
  byId("back").hidden = !term;
  fields.until.disabled = !fields.day.value;
  main.ariaBusy = true;
  refresh();
}

function clear(...inputs) {
  for (const input of inputs) input.value = "";
  ask();
}

byId("query").addEventListener("submit", ask);
byId("query").addEventListener("change", ({ target }) => target !== fields.term && ask());
fields.latest.addEventListener("click", () => clear(fields.day, fields.until));
byId("back").addEventListener("click", () => clear(fields.term));
byId("sign-in").addEventListener("submit", () => {
  sessionStorage.setItem("token", byId("token").value);
  ask();
});
document.addEventListener("visibilitychange", () => !document.hidden && byId("sign-in").hidden && refresh());

if ("locked" in byId("sign-in").dataset && !sessionStorage.getItem("token")) byId("sign-in").hidden = false;
else ask();
