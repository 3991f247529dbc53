// Fetches the board every few seconds, and sends the editor's decisions.
const REFRESH_MS = 5000;
const LOST_MS = 60_000;
const view = `view/${main.dataset.lang}/board`;
let pointed = 0;
let due = false;

async function load(signal) {
  const response = await request(view, { signal: AbortSignal.any([signal, AbortSignal.timeout(LOST_MS)]) });
  const fresh = parsed(await response.text());
  // A row must not move from under a pointer that is on its way to "Block".
  if (!due && main.querySelector("button:hover") && Date.now() - pointed < REFRESH_MS) return;
  due = false;
  for (const time of fresh.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang);
  }
  const focused = document.activeElement;
  morph(main, fresh);
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
}

const update = keepLoading(load, { every: REFRESH_MS, refused: () => main.replaceChildren() });

async function decide(decision) {
  try {
    await request(view, { method: "POST", body: JSON.stringify(decision) });
  } catch (error) {
    byId("refused").textContent = error instanceof Refusal ? error.message : byId("problem").dataset.offline;
    return false;
  }
  byId("refused").textContent = "";
  due = true;
  update();
  return true;
}

function rename(term, label) {
  const dialog = byId("rename");
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue && decide({ action: "rename", term, label: byId("label").value });
  byId("label").value = label;
  dialog.showModal();
  byId("label").select();
}

main.addEventListener("pointermove", () => (pointed = Date.now()));
main.addEventListener("click", ({ target }) => {
  const { action, term, label, id } = target.dataset;
  if (action === "rename") rename(term, label);
  else if (action) decide({ action, term, id });
});
byId("query").addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  const subject = form.elements.subject.value;
  const decision = submitter.value === "author" ? { action: "block", author: subject } : { action: submitter.value, term: subject };
  if (await decide(decision)) form.reset();
});
document.addEventListener("submit", (event) => event.target.method === "dialog" || event.preventDefault());
byId("language").href = `?lang=${byId("language").dataset.lang}`;
update();
