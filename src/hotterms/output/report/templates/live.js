// Asks the server, with its token, and says when it does not answer.
const RETRY_MS = 5000;
const byId = (id) => document.getElementById(id);
const main = document.querySelector("main");

// The server has said what is wrong, in the page's language.
class Refusal extends Error {}

function credentials() {
  const token = sessionStorage.getItem("token");
  return token ? { Authorization: `Bearer ${token}` } : {};
}

function refusal(status, body) {
  byId("sign-in").hidden = status !== 401;
  return Object.assign(new Refusal(JSON.parse(body).detail), { status });
}

async function request(url, { headers, ...init } = {}) {
  const response = await fetch(url, { ...init, headers: { ...credentials(), ...headers } });
  if (!response.ok) throw refusal(response.status, await response.text());
  byId("sign-in").hidden = true;
  return response;
}

// Says what went wrong, or with no argument that nothing did. What the server could not renew is marked as stale.
function complain(error) {
  const explained = error instanceof Refusal;
  const text = !error ? "" : explained ? error.message : byId("problem").dataset.offline;
  if (byId("problem").textContent !== text) byId("problem").textContent = text;
  document.body.classList.toggle("stale", Boolean(error) && !(explained && error.status < 500));
}

// Returns a function that runs `load(signal)` now, in place of a run that is under way. It runs again after a failure
// that may pass, once signed in, and, given `every`, after that many milliseconds while the tab is visible.
function keepLoading(load, { every, refused }) {
  let current, timer;
  async function update() {
    clearTimeout(timer);
    current?.abort();
    const { signal } = (current = new AbortController());
    let pause = every;
    try {
      await load(signal);
      complain();
    } catch (error) {
      if (signal.aborted) return;
      complain(error);
      if (document.body.matches(".stale")) pause = RETRY_MS;
      else refused(error);
      if (error.status === 401) pause = null;
    }
    main.ariaBusy = false;
    if (pause) timer = setTimeout(whenVisible, pause);
  }
  function whenVisible() {
    if (document.hidden) document.addEventListener("visibilitychange", whenVisible, { once: true });
    else update();
  }
  byId("sign-in").addEventListener("submit", () => {
    sessionStorage.setItem("token", byId("token").value);
    update();
  });
  return () => {
    if ("locked" in byId("sign-in").dataset && !sessionStorage.getItem("token")) byId("sign-in").hidden = false;
    else update();
  };
}
