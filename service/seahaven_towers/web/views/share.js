// The dialog with a link to the deal on the table.

import { byId } from "../ui/dom.js";

export function openShare({ deal, daily }) {
  const link = byId("share-link");
  const status = byId("share-status");
  link.value = new URL(daily ? `?daily=${daily}` : `?deal=${deal}`, location.href);
  status.textContent = "";
  byId("share-copy").onclick = async () => {
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
      status.textContent = "Copied.";
    } catch {
      // There is no clipboard over plain HTTP, or without permission.
      status.textContent = "The link is selected, ready for you to copy.";
    }
  };
  byId("share").showModal();
}
