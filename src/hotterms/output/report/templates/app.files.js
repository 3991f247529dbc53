// Sends files to the server, and puts their ids into the address.
function send(file) {
  return new Promise((resolve, reject) => {
    const upload = new XMLHttpRequest(); // Unlike fetch, it tells its progress.
    upload.open("POST", route(`files?${new URLSearchParams({ name: file.name.slice(-200) })}`));
    for (const header of Object.entries(credentials())) upload.setRequestHeader(...header);
    upload.upload.onprogress = ({ loaded, total }) => showProgress(say("sending", file), loaded / (total || 1));
    upload.onload = () => resolve(upload);
    upload.onerror = () => reject(refusing("not_sent", file));
    upload.send(file);
  }).then(({ status, responseText }) => {
    if (status !== 200) throw refusal(status, responseText);
    return JSON.parse(responseText);
  });
}

// Other files have other columns and dates, so they start with no choices.
async function openFiles(files, { more }) {
  const ids = more ? address().getAll("file") : [];
  if (files.reduce((sum, file) => sum + file.size, 0) > texts.dataset.largest) throw refusing("too_large");
  if (ids.length + files.length > texts.dataset.mostFiles) throw refusing("many_files");
  if (!files.length) return;
  for (const file of files) ids.push(await send(file));
  const earlier = more ? [] : [...address().keys()].filter((name) => name !== "lang");
  if (byId("files")) byId("files").open = true;
  choose({ ...Object.fromEntries(earlier.map((name) => [name, []])), file: ids });
}

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.files) return;
  const files = [...target.files];
  target.value = ""; // So that the same file can be chosen again.
  attempt(() => openFiles(files, { more: target.dataset.files === "more" }));
});
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  byId("dropping").hidden = false;
});
document.addEventListener("dragleave", ({ relatedTarget }) => (byId("dropping").hidden ||= !relatedTarget));
document.addEventListener("drop", (event) => {
  byId("dropping").hidden = true;
  const { files, items } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  const folder = [...items].map((item) => item.webkitGetAsEntry()).find((entry) => entry?.isDirectory);
  if (folder) complain(refusing("folder", folder));
  else attempt(() => openFiles([...files], { more: false }));
});
