// Charts: read-outs by pointer, touch and keys, and saving as a PNG.
{
  const SVG = "http://www.w3.org/2000/svg";
  const SHARPNESS = 2;

  function readOut(plot, choose) {
    const chart = plot.closest(".chart");
    const periods = chart.dataset.periods.split("|");
    const cursor = plot.querySelector(".cursor") ?? plot.appendChild(document.createElementNS(SVG, "rect"));
    const wanted = choose(periods.length, Number(cursor.getAttribute("x") ?? periods.length - 1));
    const x = Math.max(0, Math.min(periods.length - 1, wanted));
    for (const [name, value] of Object.entries({ class: "cursor", x, width: 1, height: 100 })) cursor.setAttribute(name, value);
    const values = all(".key", chart).map((key) => `${key.textContent} ${key.dataset.values.split(" ")[x]}`);
    chart.querySelector("output").value = periods[x] && [periods[x], ...values].join(" · ");
  }

  for (const type of ["pointermove", "pointerdown", "focusin"]) {
    document.addEventListener(type, ({ target, clientX }) => {
      if (target.matches?.(".band a")) target.closest("figure").querySelector("output").value = target.getAttribute("aria-label");
      const plot = target.closest?.(".chart svg");
      if (!plot) return;
      const { left, width } = plot.getBoundingClientRect();
      readOut(plot, (count, last) => (clientX === undefined ? last : Math.floor(((clientX - left) / width) * count)));
    });
  }

  document.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (!step || !event.target.matches(".chart svg")) return;
    event.preventDefault();
    readOut(event.target, (_, last) => last + step);
  });

  // The browser draws the page's own markup and style sheet, as part of an SVG image.
  async function toPng(chart) {
    const card = Object.assign(document.createElement("div"), { className: chart.closest(".hot") ? "print hot" : "print" });
    card.append(Object.assign(document.createElement("h2"), { textContent: chart.dataset.chart }), chart.cloneNode(true));
    const body = document.createElement("body");
    // A phone lays the card out more tightly than the image will, so it gets room to spare, which is cut off below.
    const [width, height] = [document.body.appendChild(card).offsetWidth, card.offsetHeight + 400];
    body.append(...all("style").map((sheet) => sheet.cloneNode(true)), card);

    const image = new Image();
    const markup = new XMLSerializer().serializeToString(body);
    const scene = `<foreignObject width="${width}" height="${height}">${markup}</foreignObject>`;
    image.src = `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="${SVG}" width="${width}" height="${height}">${scene}</svg>`)}`;
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: SHARPNESS * width, height: SHARPNESS * height });
    const context = canvas.getContext("2d");
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    const drawn = context.getImageData(0, 0, canvas.width, canvas.height);
    canvas.height = Math.floor(drawn.data.lastIndexOf(255) / 4 / canvas.width);
    context.putImageData(drawn, 0, 0);
    return canvas.toDataURL("image/png");
  }

  document.addEventListener("click", async ({ target }) => {
    const chart = target.matches(".save") && target.closest("[data-chart]");
    if (!chart) return;
    const download = `${chart.dataset.chart.replaceAll(" · ", " ").slice(0, 70)}.png`;
    Object.assign(document.createElement("a"), { href: await toPng(chart), download }).click();
  });
}
