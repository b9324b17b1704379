/** Draws the plan's footprint: the files that it will create, change or delete, which the work is compared with. */

/** @import { PlannedFile } from "../../common/wire.js" */

import { button, element } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { documentAt } from "../model/documents.js";
import { hasWorkBegun } from "../model/references.js";
import { showLine } from "../navigation.js";
import { showCode } from "../references.js";
import { state } from "../store.js";
import { askButton, fileList, note, pathButton } from "./file-lists.js";

const MAX_PLACES = 3;
const HEADINGS = { create: t("footprint.create"), change: t("footprint.change"), delete: t("footprint.delete") };

/**
 * @param {string} path
 * @param {number} planLine
 */
function placeButton(path, planLine) {
  const { path: document = "", offset = 0 } = documentAt(state.plan, planLine) ?? {};
  const line = planLine - offset;
  const place = document ? `${document}:${line}` : t("footprint.line", { line });
  const label = t("footprint.showPlace", { place, path });
  return button(place, () => showLine(planLine), { class: "quiet place", "aria-label": label, "data-key": label });
}

/** @param {PlannedFile} file */
function rowOf({ path, intent, lines, exists }) {
  const open = () => showCode({ path, lines: null, list: "footprint" });
  const isAtOdds = exists === (intent === "create") && !hasWorkBegun(state);
  return element(
    "li",
    {},
    exists ? pathButton(path, open) : element("span", { class: "path" }, path),
    isAtOdds && element("span", { class: "badge warn" }, exists ? t("footprint.present") : t("footprint.absent")),
    element("span", { class: "places" }, ...lines.slice(0, MAX_PLACES).map((line) => placeButton(path, line))),
  );
}

/**
 * @param {PlannedFile[]} files
 * @param {boolean} canAsk
 */
export function footprintView(files, canAsk) {
  const lists = Object.entries(HEADINGS).flatMap(([intent, heading]) =>
    fileList(
      heading,
      files.filter((file) => file.intent === intent),
      rowOf,
    ),
  );
  const request = askButton(t("footprint.askForList"), t("footprint.pleaseList"), { disabled: !canAsk });
  const lead = files.length ? [note(t("footprint.lead"))] : [note(t("footprint.noneLead")), note(request)];
  return [...lead, ...lists, note(t("footprint.unchecked"))];
}
