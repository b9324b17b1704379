import assert from "node:assert/strict";
import { test } from "node:test";
import { lagOf } from "../../plancanvas/static/shell/model/lag.js";
import { hash, keyed, review, revisionsOf, showing, shown } from "./support.js";

const ON_THE_WAY = [
  [{ review: review({ revision: 2 }), revisions: keyed("number", revisionsOf("ab")) }, /^Loading revision 2/],
  [{ plan: { revision: 2, sha256: hash("b") } }, /out of date/],
  [{ shown: shown("b") }, /^Still finding/],
  [{ marks: { sha256: hash("b") } }, /^Still finding/],
  [{ round: { sha256: hash("b") } }, /^$/],
];

test("each step of a save is named until the last has come, unless the daemon is away", () => {
  let state = showing();
  assert.equal(lagOf(state), "");
  for (const [step, said] of ON_THE_WAY) {
    state = { ...state, ...step };
    assert.match(lagOf(state), said);
    assert.equal(lagOf({ ...state, connection: "lost" }), "");
  }
});

test("an old revision that the person chose is not behind", () => {
  const compared = { marks: { sha256: hash("a") }, round: { sha256: hash("b") } };
  assert.equal(lagOf(showing({ ...ON_THE_WAY[0][0], ...compared, revision: 1 })), "");
});
