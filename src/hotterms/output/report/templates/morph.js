// Brings a page up to date in place, so that the reader keeps what they have opened, typed, focused and selected.

// Makes the children of `old` like those of `fresh`, and keeps each node that has a counterpart.
function morph(old, fresh) {
  const key = (node) => `${node.nodeName} ${node.id || node.dataset?.option || node.classList?.[0]}`;
  const spare = new Map();
  for (const node of old.childNodes) {
    if (!spare.has(key(node))) spare.set(key(node), []);
    spare.get(key(node)).push(node);
  }
  const pairs = [...fresh.childNodes].map((node) => [spare.get(key(node))?.shift() ?? node, node]);
  for (const node of [...spare.values()].flat()) node.remove();
  let next = old.firstChild;
  for (const [kept, node] of pairs) {
    if (kept === next) next = next.nextSibling;
    else old.insertBefore(kept, next);
    if (kept.isEqualNode(node)) continue;
    if (kept.nodeType !== Node.ELEMENT_NODE) {
      kept.data = node.data;
      continue;
    }
    for (const name of new Set([...kept.getAttributeNames(), ...node.getAttributeNames()])) {
      if (name === "open" || kept.getAttribute(name) === node.getAttribute(name)) continue;
      if (node.hasAttribute(name)) kept.setAttribute(name, node.getAttribute(name));
      else kept.removeAttribute(name);
    }
    morph(kept, node);
  }
}

function parsed(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

// Runs `change`, which may move nodes: that blurs them, and takes them out of the selection and from under the eye.
function keepingPlace(within, change) {
  const focused = document.activeElement;
  const { anchorNode, anchorOffset, focusNode, focusOffset, isCollapsed } = getSelection();
  const topOf = (element) => element.getBoundingClientRect().top;
  const inSight = (element) => element?.getBoundingClientRect().bottom > 0 && topOf(element) < innerHeight;
  // Who has touched nothing and not scrolled watches the head of the list.
  const touched = [focused, anchorNode?.parentElement].map((element) => element?.closest(".story, .tools"));
  const passed = scrollY ? [...all(".story[open]", within), ...all(".story", within)] : [];
  const landmarks = [...touched, ...passed].filter(inSight).map((element) => [element, topOf(element)]);

  within.style.minHeight = "";
  change();

  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
  if (!isCollapsed && within.contains(anchorNode) && within.contains(focusNode) && !focused.matches("input")) {
    const end = (node) => node.length ?? node.childNodes.length;
    getSelection().setBaseAndExtent(anchorNode, Math.min(anchorOffset, end(anchorNode)), focusNode, Math.min(focusOffset, end(focusNode)));
  }
  const [landmark, top] = landmarks.find(([element]) => element.offsetParent) ?? [];
  if (!landmark) return;
  within.style.minHeight = `${topOf(landmark) - top - topOf(within) + innerHeight}px`; // Room to scroll that far.
  scrollBy({ top: topOf(landmark) - top, behavior: "instant" });
}
