// A model's answer. The engine renders its Markdown with HTML and images off; since this page can
// do all that the user can, only the elements of plain prose are copied out of that, even so.

/** @import {Child} from "../lib/dom.js" */
import { div, h } from "../lib/dom.js";

const PROSE =
  /^(p|br|hr|h[1-6]|em|strong|s|code|pre|blockquote|ul|ol|li|table|thead|tbody|tr|th|td)$/;

/** @param {string} html */
export function answer(html) {
  const inert = new DOMParser().parseFromString(html, "text/html");
  return div("answer", [...inert.body.childNodes].map(copy));
}

/** A link, if it leads to the web. @param {string} href @param {Child} label */
export function outsideLink(href, label) {
  const link = { href, title: href, target: "_blank", rel: "noreferrer" };
  return /^(https?:\/\/|mailto:)/i.test(href) ? h("a", link, label) : label;
}

/** @param {Node} node @returns {Child} */
function copy(node) {
  if (!(node instanceof Element)) return node.textContent;
  const tag = /** @type {keyof HTMLElementTagNameMap} */ (node.localName);
  const children = [...node.childNodes].map(copy);
  if (tag === "a") return outsideLink(node.getAttribute("href") ?? "", children);
  if (!PROSE.test(tag)) return node.textContent;
  const kept = (/** @type {string} */ name) => node.getAttribute(name) ?? undefined;
  return h(tag, { start: kept("start"), align: kept("align") }, children);
}
