// Runs in the page. Logs its HTML once it is still, with `hidden` on what a visitor cannot see.
// The reader then tells what is only folded away, as it does for any saved page.
const log = console.debug; // Before the page can silence it.
document.addEventListener("readystatechange", async () => {
  if (window !== top || document.readyState !== "complete") return;
  const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
  // Text may load, fade in or count up only when it is scrolled to.
  for (let step = 1; step <= 10 && scrollY + innerHeight < document.body.scrollHeight; step++) {
    scrollTo({ top: step * innerHeight, behavior: "instant" });
    await pause(200);
  }
  const state = async () => `${await voiceragRequests()} ${document.body.innerText}`;
  for (let tries = 0, before, now; tries < 8 && before !== (now = await state()); tries++) {
    before = now;
    await pause(700);
  }

  // A rule such as ".item.open .body" shows that a hidden ".item .body" opens at a click.
  const opened = /\.(is-)?(open|opened|active|expanded|show)(?![\w-])|:checked|\[aria-expanded.*?\]/g;
  for (const sheet of document.styleSheets) {
    try {
      for (const { selectorText = "" } of sheet.cssRules) {
        const shut = selectorText.replace(opened, "");
        if (shut === selectorText || !CSS.supports(`selector(${shut})`)) continue;
        for (const element of document.querySelectorAll(shut)) element.dataset.opens = "";
      }
    } catch {} // Another host's sheet cannot be read.
  }

  const isClear = (colour) => /^rgba\(.*, 0\)$/.test(colour);
  const paper = (element) => {
    const style = getComputedStyle(element);
    const mayBeOnPicture = style.backgroundImage !== "none" || style.position !== "static";
    if (mayBeOnPicture || element.querySelector("img, video")) return null;
    if (!isClear(style.backgroundColor)) return style.backgroundColor;
    return element.parentElement ? paper(element.parentElement) : "rgb(255, 255, 255)";
  };
  const changes = [];
  const look = (element) => {
    const style = getComputedStyle(element);
    const box = element.getBoundingClientRect();
    const isShut = box.height <= 1 && style.overflowY !== "visible" && style.display !== "inline";
    const fadesIn = parseFloat(style.transitionDuration) || style.animationName !== "none";
    const isSeen = (each) => getComputedStyle(each).visibility === "visible";
    if (!isSeen(element) && element.matches("td, th")) {
      changes.push(() => element.replaceChildren()); // It keeps the other cells in their columns.
    } else if (
      style.display === "none" ||
      (isShut && element.checkVisibility()) ||
      (style.opacity === "0" && !fadesIn && style.transform === "none") ||
      (style.position !== "static" && Math.min(box.right + scrollX, box.bottom + scrollY) < -500) ||
      parseFloat(style.textIndent) < -500 ||
      ![element, ...(isSeen(element) ? [] : element.querySelectorAll("*"))].some(isSeen)
    ) {
      changes.push(() => element.toggleAttribute("hidden", true));
      if (isShut && box.width > 1) changes.push(() => (element.dataset.opens = ""));
      return;
    }
    const texts = [...element.childNodes].filter((node) => node.nodeType === 3 && node.data.trim());
    const isInkless = isClear(style.color) && style.backgroundClip !== "text";
    if (texts.length && (style.fontSize === "0px" || isInkless || style.color === paper(element))) {
      changes.push(() => texts.forEach((text) => text.remove()));
    }
    if (style.textDecorationLine.includes("line-through")) {
      changes.push(() => (element.style.textDecoration = "line-through"));
    }
    for (const child of element.children) if (!child.matches("select, svg")) look(child);
  };
  for (const child of document.body.children) look(child);
  for (const change of changes) change();
  log(`voicerag:${document.documentElement.outerHTML}`);
});
