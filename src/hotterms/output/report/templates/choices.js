// The address holds every choice. Controls change it, and they and the page follow it: so do Back, reload and a link.
const form = byId("query");
const address = () => new URLSearchParams(location.search);
const LIST_TOOLS = { filter: "", hot: "", sort: "score" };
let shown = null;

function addressWith(changes) {
  const choices = address();
  for (const [name, values] of Object.entries(changes)) {
    choices.delete(name);
    for (const value of new Set([values].flat())) if (value) choices.append(name, value);
  }
  return `${location.pathname}?${choices}`.replace(/\?$/, "");
}

function choose(changes, state = history.state) {
  const url = addressWith(changes);
  if (url === addressWith({}) && state === history.state) return;
  history.pushState(state, "", url);
  dispatchEvent(new Event("chosen"));
}

// The choices that are the server's business. A chat program may have added its own parameters to a link.
function query() {
  const names = form.dataset.names.split(" ");
  return new URLSearchParams([...address()].filter(([name, value]) => value && names.includes(name)));
}

const controlsOf = (name) => [...form.elements].filter((control) => control.name === name);

function chosenIn(name) {
  const controls = controlsOf(name).filter((control) => control.type !== "checkbox" || control.checked);
  const values = controls.map((control) => control.value.trim());
  return name === "at" ? values[0] && values.join(" ").trim() : values;
}

function showChoices(within = form, except) {
  const choices = address();
  for (const control of all("input[name], select[name]", within).filter((each) => each !== except)) {
    const { name } = control;
    const values = name === "at" ? (choices.get(name) ?? "").split(/[ T]/) : choices.getAll(name);
    const value = values[controlsOf(name).indexOf(control)] ?? "";
    if (control.type === "checkbox") control.checked = values.includes(control.value);
    else if (control.value !== value) control.value = value;
    // A link may ask for what the menu does not offer.
    if (control.selectedIndex === -1) control.add(new Option(value, value, false, true));
  }
  const [day, until] = controlsOf("at");
  until.disabled = !day.value;
  if (within === form && all("[name]", byId("rare")).some((control) => control.value)) showRare(true);
  byId("language").href = addressWith({ lang: byId("language").dataset.lang });
}

function showRare(open) {
  byId("rare").hidden = !open;
  byId("more").ariaExpanded = open;
}

// The report's own filter and order are in the address too, but are no steps of the history.
function applyTools({ typing } = {}) {
  const tools = main.querySelector(".tools")?.elements;
  if (!tools) return;
  const chosen = (name) => address().get(name) ?? LIST_TOOLS[name];
  if (!typing) tools.filter.value = chosen("filter");
  tools.hot.checked = Boolean(chosen("hot"));
  tools.sort.value = chosen("sort");
  tools.sort.value ||= LIST_TOOLS.sort;
  actions.sort(tools);
  actions.filter(tools);
}

// Puts a result into <main>. `adapt` may change it first.
function show(html, adapt) {
  if (html === shown) return;
  shown = html;
  const fresh = parsed(html);
  adapt?.(fresh);
  keepingPlace(main, () => {
    morph(main, fresh);
    applyTools({ typing: document.activeElement.name === "filter" });
  });
}

// Calls `follow` now, and whenever the address changes.
function followAddress(follow) {
  function arrive() {
    showChoices();
    applyTools();
    main.ariaBusy = true;
    follow();
  }
  addEventListener("chosen", arrive);
  addEventListener("popstate", arrive);
  arrive();
}

function commit(control) {
  // A year that is still being typed is a valid date, but below the control's minimum.
  const isReady = control.type === "date" ? control.checkValidity() : control.reportValidity();
  const { excludes } = control.dataset;
  if (control.name && isReady) choose({ [control.name]: chosenIn(control.name), ...(excludes && { [excludes]: [] }) });
}

form.addEventListener("change", ({ target }) => commit(target));
form.addEventListener("search", ({ target }) => commit(target));
document.addEventListener("click", ({ target }) => {
  const { clear, without } = target.dataset;
  if (clear) choose({ [clear]: [] });
  if (without) choose({ [without]: address().getAll(without).filter((value) => value !== target.value) });
});
byId("more").addEventListener("click", () => showRare(byId("rare").hidden));

main.addEventListener("input", ({ target }) => {
  if (!(target.name in LIST_TOOLS)) return;
  const value = target.type === "checkbox" ? target.checked && "1" : target.value;
  history.replaceState(history.state, "", addressWith({ [target.name]: value !== LIST_TOOLS[target.name] && value }) + location.hash);
  byId("language").href = addressWith({ lang: byId("language").dataset.lang });
});
