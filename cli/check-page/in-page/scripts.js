/** These are sent to the page as text, so each may use nothing from outside itself. */

/** @type {typeof import("./scripts.js").whyUnseen} */
export async function whyUnseen(waitMs) {
  if (document.visibilityState !== "visible") return "the page is hidden.";

  const nextFrame = () => new Promise(requestAnimationFrame);
  const animation = document.documentElement.animate(null, 50);
  const moved = Promise.all([animation.finished, nextFrame().then(nextFrame)]).then(() => true);
  const patience = new Promise((resolve) => setTimeout(resolve, waitMs, false));
  if (!(await Promise.race([moved, patience]))) return "the page draws no frames, so nothing on it can move.";

  const hasContent = (/** @type {Element} */ element) =>
    element.shadowRoot !== null ||
    element.matches("img, svg, canvas, video, input, iframe") ||
    [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.textContent?.trim());
  const isShown = (/** @type {Element} */ element) =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    element.getBoundingClientRect().height > 0;
  const showsSomething = () =>
    [...document.querySelectorAll("body, body *")].some((each) => hasContent(each) && isShown(each));
  while (!showsSomething()) {
    if ((await Promise.race([patience, nextFrame()])) === false) return "the page is blank.";
  }
  return null;
}

/** @type {typeof import("./scripts.js").measure} */
export function measure() {
  const { scrollWidth, clientWidth } = document.documentElement;
  const shown = (/** @type {string} */ selector) =>
    [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility({ visibilityProperty: true }));
  const nameOf = (/** @type {Element} */ element) => {
    const label = (element.ariaLabel ?? element.textContent).trim().slice(0, 40);
    return `<${element.localName}${element.id && `#${element.id}`}>${label && ` "${label}"`}`;
  };

  const reach = (/** @type {Element} */ element) => element.getBoundingClientRect().right + scrollX;
  /** @type {(element: Element) => boolean} */
  const isClipped = ({ parentElement: parent }) =>
    parent !== null &&
    parent !== document.body &&
    (getComputedStyle(parent).overflowX !== "visible" || isClipped(parent));
  const [widest] = shown("body, body *")
    .filter((element) => reach(element) > clientWidth && !isClipped(element))
    .sort((one, other) => reach(other) - reach(one));

  const isInSentence = (/** @type {Element} */ element) =>
    getComputedStyle(element).display === "inline" &&
    element.parentElement?.textContent.trim() !== element.textContent.trim();
  const targets = shown("a[href], button, input, select, summary, textarea, [role=button], [role=link]")
    .filter((element) => !isInSentence(element))
    .map((element) => {
      const { width, height } = (element.closest("label") ?? element).getBoundingClientRect();
      return { name: nameOf(element), width: Math.round(width), height: Math.round(height) };
    })
    // What is only there for a screen reader.
    .filter(({ width, height }) => width > 1 && height > 1);

  return { widthPx: scrollWidth, widest: widest ? nameOf(widest) : null, targets };
}
