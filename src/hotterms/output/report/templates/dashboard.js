// Fetches the report's body for the choices in the address, again every few seconds.
const REFRESH_MS = 5000;
const LATE_MS = 8000;
const LOST_MS = 60_000;

async function load(signal) {
  const late = setTimeout(complain, LATE_MS, new Error("late"));
  try {
    const patience = AbortSignal.any([signal, AbortSignal.timeout(LOST_MS)]);
    const response = await request(`view/${main.dataset.lang}?${query()}`, { signal: patience });
    show(await response.text());
    byId("checked").textContent = new Date().toLocaleTimeString(document.documentElement.lang);
  } finally {
    clearTimeout(late);
  }
}

const update = keepLoading(load, { every: REFRESH_MS, refused: () => show("") });
followAddress(() => {
  byId("back").hidden = !address().get("term");
  update();
});
