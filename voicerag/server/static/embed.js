// Put on another site, this adds a button that opens the assistant in a panel (docs/browser.md).
// Styles are set by script and kept in a shadow root, so the site's CSS and CSP do not reach them.

(() => {
  const PATIENCE_MS = 10_000;
  const AFTER_LOAD_MS = 1000;
  const script = document.currentScript;
  const label = script.dataset.label || "Ask a question";
  const shadow = "0 6px 28px rgb(0 0 0 / 25%)";
  const font = "16px/1.5 Inter, system-ui, sans-serif";
  const pill = {
    height: "48px",
    padding: "0 22px",
    border: "1px solid transparent",
    borderRadius: "24px",
    background: "#0f6b64",
    color: "#fff",
    font: `500 ${font}`,
    cursor: "pointer",
  };
  const shortWindow = matchMedia("(max-height: 620px) and (min-width: 480px)");

  function styled(tag, style, properties) {
    const element = Object.assign(document.createElement(tag), properties);
    Object.assign(element.style, style);
    return element;
  }

  const host = styled("div", { all: "initial", position: "fixed", zIndex: "2147483647" });
  const corner = { position: "fixed", right: "12px", bottom: "12px", boxShadow: shadow };
  const button = styled("button", { ...pill, ...corner });
  const panel = styled("div", {
    ...corner,
    placeContent: "center",
    placeItems: "center",
    overflow: "hidden",
    borderRadius: "18px",
    background: "#f6f7f5",
    color: "#18211f",
    font,
  });
  const note = styled("p", { margin: "16px 32px", textAlign: "center" }, { role: "status" });
  const retry = styled("button", pill, { textContent: "Try again" });
  let frame = null;
  let timer = null;

  // In a short window the panel stands beside the button, and so has the whole height.
  function place() {
    const [right, bottom] = shortWindow.matches ? [108, 12] : [12, 72];
    Object.assign(panel.style, {
      right: `${right}px`,
      bottom: `${bottom}px`,
      width: `min(400px, 100vw - ${right + 12}px)`,
      height: `min(660px, 100dvh - ${bottom + 12}px)`,
    });
  }

  function giveUpIn(delayMs) {
    clearTimeout(timer);
    timer = setTimeout(() => {
      note.textContent = "The assistant cannot be reached just now.";
      note.after(retry);
    }, delayMs);
  }

  // The frame may hold the browser's error page, so it is unseen until our own page speaks up.
  function load() {
    frame = styled(
      "iframe",
      { position: "absolute", width: "100%", height: "100%", border: "0", visibility: "hidden" },
      { src: new URL(".", script.src), title: label, allow: "microphone; autoplay" },
    );
    frame.onload = () => giveUpIn(AFTER_LOAD_MS);
    note.textContent = "Connecting…";
    panel.replaceChildren(note, frame);
    giveUpIn(PATIENCE_MS);
  }

  function reveal({ source, data }) {
    if (!frame || source !== frame.contentWindow || data !== "voicerag-ready") return;
    clearTimeout(timer);
    frame.onload = null;
    frame.style.visibility = "visible";
    note.remove();
    retry.remove();
  }

  function show(isOpen) {
    // Removed rather than hidden, so that the microphone and the line are let go.
    panel.replaceChildren();
    clearTimeout(timer);
    frame = null;
    if (isOpen) load();
    panel.style.display = isOpen ? "grid" : "none";
    button.textContent = isOpen ? "Close" : label;
    button.ariaExpanded = isOpen;
  }

  host.attachShadow({ mode: "open" }).append(button, panel);
  button.onclick = () => show(!frame);
  retry.onclick = () => {
    button.focus();
    load();
  };
  window.addEventListener("message", reveal);
  shortWindow.onchange = place;
  place();
  show(false);
  if (document.body) document.body.append(host);
  else document.addEventListener("DOMContentLoaded", () => document.body.append(host));
})();
