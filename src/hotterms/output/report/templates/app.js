// The app: shows the view that the address asks for, of the files that it names.
const SILENCE_MS = 15_000;
const texts = byId("words");
const route = (path) => `app/${main.dataset.lang}/${path}`;
const viewName = () => address().get("view") ?? "rank";
const posted = () => ({ method: "POST", body: JSON.stringify(wordLists()) });

function say(name, values = {}) {
  return texts.content.getElementById(name).textContent.replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

// A refusal in the page's own words.
const refusing = (name, values) => Object.assign(new Refusal(say(name, values)), { status: 400 });

function showProgress(text, share) {
  const [bar, label] = byId("progress").children;
  byId("progress").hidden = !text;
  if (label.textContent !== text) label.textContent = text ?? "";
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

// Runs what the user has asked for once: it is not tried again.
async function attempt(action) {
  complain();
  try {
    await action();
  } catch (error) {
    complain(error instanceof Refusal ? error : refusing("failed"));
  }
  showProgress();
}

function download(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

// The last line of the response. Those before it say what the server is doing.
async function lastLine(response, heard) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", piece; !(piece = await reader.read()).done; ) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    for (const line of lines.map((each) => JSON.parse(each))) {
      if (!line.doing) return line;
      heard(line.doing);
    }
  }
  throw new Error("The answer was cut off.");
}

async function load(signal) {
  if (!address().has("file")) return request(route("admission"), { method: "POST", signal }).then(showStart);
  document.body.classList.add("has-files");
  let silence;
  function heard(doing) {
    clearTimeout(silence);
    silence = setTimeout(complain, SILENCE_MS, new Error("silent"));
    if (doing) complain();
    showProgress(doing);
  }
  try {
    heard();
    showAnswer(await lastLine(await request(route(`view?${query()}`), { ...posted(), signal }), heard));
  } finally {
    clearTimeout(silence);
    if (!signal.aborted) showProgress();
  }
}

function showStart() {
  document.body.classList.remove("has-files");
  byId("start").hidden = false;
  byId("setup").replaceChildren();
  showProgress();
  show("");
}

function showAnswer({ setup, asked, result = "", lengths = {}, unmasked = {} }) {
  // What is being typed has not reached the address yet.
  const typing = document.activeElement.matches("input:not([type=checkbox])") && document.activeElement;
  morph(byId("setup"), parsed(setup));
  showChoices(byId("setup"), typing);
  show(result, addRowActions);
  realTerms = new Map(Object.entries(unmasked));
  for (const button of all("[data-save]")) button.disabled = !result;
  for (const name of ["window", "history"]) {
    const [option] = form.elements[name].options;
    option.dataset.default ??= option.text;
    option.text = lengths[name] && !address().has(name) ? say("automatic", { what: lengths[name] }) : option.dataset.default;
  }
  for (const control of all("nav [data-option], #word-lists [data-option], #sides [data-option]")) {
    if (!control.classList.toggle("asked", asked.includes(control.dataset.option))) continue;
    reveal(control);
    if (byId("rare").contains(control)) showRare(true);
  }
  if (!result) form.querySelector(".question")?.scrollIntoView({ block: "nearest" });
}

function showView() {
  document.body.dataset.view = viewName();
  for (const tab of all(".tabs [data-view]")) tab.ariaCurrent = tab.dataset.view === viewName();
  const options = form.querySelector(".tabs [aria-current=true]")?.dataset.options.split(" ") ?? [];
  for (const control of all("nav [data-option]")) control.hidden = !options.includes(control.dataset.option);
}

function goToView(view, choices = {}) {
  if (byId("files") && !form.querySelector(".question")) byId("files").open = false;
  choose({ view: view !== "rank" && view, filter: [], ...choices });
  scrollTo(0, 0);
}

async function save(button) {
  showProgress(say("working"));
  const response = await request(route(`save/${button.dataset.save}?${query()}`), posted());
  const view = form.querySelector(".tabs [aria-current=true]").textContent.toLowerCase();
  download(`hotterms-${view}.${button.dataset.save}`, await response.blob());
}

// Conditions are put together from a column, a sign and a value.
const suggestionsIn = (box) => JSON.parse(box.querySelector("select").selectedOptions[0].dataset.values);

function addCondition(box) {
  const [column, sign, value] = all("select, input", box);
  const quoted = (text, needs) => (!needs ? text : text.includes('"') ? `'${text}'` : `"${text}"`);
  const isOneValue = suggestionsIn(box).includes(value.value) && /[^\p{L}\p{N}. _-]/u.test(value.value);
  const condition = quoted(column.value, /[^\p{L}\p{N}. _-]/u.test(column.value)) + sign.value + quoted(value.value, isOneValue);
  value.value = "";
  choose({ [box.dataset.option]: [...address().getAll(box.dataset.option), condition] });
}

form.addEventListener("focusin", ({ target }) => {
  if (!target.matches(".conditions input")) return;
  target.list.replaceChildren(...suggestionsIn(target.parentElement).map((value) => new Option(value)));
});
form.addEventListener("keydown", ({ target, key, isComposing }) => {
  if (key === "Enter" && !isComposing && target.matches(".conditions input")) addCondition(target.parentElement);
});
form.addEventListener("click", ({ target }) => {
  if (target.dataset.view) goToView(target.dataset.view);
  if (target.dataset.save) attempt(() => save(target));
  if ("add" in target.dataset) addCondition(target.parentElement);
});

// The word lists are in the history's state, which following a link would lose.
byId("language").addEventListener("click", (event) => {
  event.preventDefault();
  history.replaceState(history.state, "", event.target.href);
  location.reload();
});

{% include "app.files.js" %}

{% include "app.words.js" %}

// Unless the token or the files are missing, a choice was refused, and its control must stay in reach.
const update = keepLoading(load, { refused: ({ status }) => (status <= 404 ? showStart() : show("")) });
followAddress(() => {
  showView();
  showWordLists();
  update();
});
