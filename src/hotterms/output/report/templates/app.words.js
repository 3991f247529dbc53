// The word lists, and the buttons on each row that add to them. As the history's state, Back undoes a change to them.
const quoted = (term) => (/[,，、=|\t]/.test(term) ? `"${term.replaceAll('"', '""')}"` : term);
const wordLists = () => history.state?.words ?? {};
let mergingInto = null;
let realTerms = new Map();

function setWords(name, entries) {
  choose({}, { words: { ...wordLists(), [name]: [...new Set(entries.map((entry) => entry.trim()).filter(Boolean))] } });
}

const addWords = (name, entries) => setWords(name, [...(wordLists()[name] ?? []), ...entries]);

function showWordLists() {
  const counts = all("[data-list]").map((box) => {
    const entries = wordLists()[box.dataset.list] ?? [];
    box.value = entries.join("\n");
    return entries.length && `${box.parentElement.firstChild.data.trim()} ${entries.length}`;
  });
  byId("word-count").textContent = counts.filter(Boolean).join(" · ");
  notify();
}

// Shows a notice with one button, or with no arguments takes it away. Either ends a merge that was begun.
function notify(text, label, action) {
  const [message, button] = byId("notice").children;
  byId("notice").hidden = !text;
  message.textContent = text ?? "";
  Object.assign(button, { textContent: label ?? "", onclick: () => action() });
  mergingInto = null;
  document.body.classList.remove("merging");
}

const offerUndo = (text) => notify(text, say("undo"), () => history.back());

async function ignoreStory(term) {
  const choices = query();
  choices.set("subject", term);
  showProgress(say("working"));
  const entries = await (await request(route(`story?${choices}`), posted())).json();
  addWords("ignore", entries);
  offerUndo(say("ignored", { term: [term, ...entries.slice(1)].join(" · ") }));
}

const rowActions = {
  explain: (term) => goToView("explain", { subject: term }),
  track: (term) => goToView("track", { terms: quoted(term) }),
  ignore: (term) => attempt(() => ignoreStory(term)),
  merge(term) {
    const into = mergingInto;
    if (into === term) notify();
    else if (into) {
      addWords("merge", [`${quoted(into)}, ${quoted(term)}`]);
      offerUndo(say("merged", { term: into, other: term }));
    } else {
      notify(say("merging", { term }), say("cancel"), notify);
      mergingInto = term;
      document.body.classList.add("merging");
    }
  },
};

function addRowActions(result) {
  const buttons = byId("row-actions").content.firstElementChild;
  for (const term of all(".story > .line .term, #stories .entry .term", result)) term.parentElement.append(buttons.cloneNode(true));
}

async function loadWords(input) {
  const [[file], name] = [input.files, input.dataset.load];
  input.value = "";
  const response = await request(route(`words/${name}`), { method: "POST", body: file });
  addWords(name, await response.json());
}

main.addEventListener("click", ({ target }) => {
  if (!target.dataset.act) return;
  const term = termOf(target.closest(".story, .entry"));
  rowActions[target.dataset.act](realTerms.get(term) ?? term);
});
form.addEventListener("change", ({ target }) => {
  if (target.dataset.list) setWords(target.dataset.list, target.value.split("\n"));
  if (target.dataset.load) attempt(() => loadWords(target));
});
form.addEventListener("click", ({ target: { dataset } }) => {
  // With the mark, Notepad and Excel know the encoding.
  if (dataset.keep) download(`${dataset.keep}.txt`, new Blob(["\ufeff", ...(wordLists()[dataset.keep] ?? []).map((entry) => `${entry}\n`)]));
});
