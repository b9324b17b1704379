import assert from "node:assert/strict";
import { test } from "node:test";
import { languageFor } from "../../plancanvas/static/common/language.js";
import { hanLanguageOf, inWholeWords } from "../../plancanvas/static/common/unspaced.js";

test("the first of the browser's languages that is known chooses, and the menu overrides", () => {
  const cases = [
    [["zh-CN", "en"], null, "zh-Hans", "zh-CN"],
    [["zh"], null, "zh-Hans", "zh"],
    [["de-DE", "zh-SG", "en"], null, "zh-Hans", "zh-SG"],
    [["zh-TW", "en-US"], null, "en", undefined],
    [["en-GB", "zh-CN"], null, "en", undefined],
    [["en-US@posix", "C"], null, "en", undefined],
    [["en-GB"], "zh-Hans", "zh-Hans", "zh-Hans"],
    [["zh-CN", "en-GB"], "en", "en", "en-GB"],
    [["zh-CN"], "no such", "zh-Hans", "zh-CN"],
  ];
  for (const [preferred, chosen, language, locale] of cases) {
    assert.deepEqual(languageFor(preferred, chosen), { language, locale });
  }
});

test("a text's language is told by its script", () => {
  const texts = ["迁移到 Redis", "Redis に移行する", "이전하다", "Move to Redis"];
  assert.deepEqual(texts.map(hanLanguageOf), ["zh", "ja", "ko", undefined]);
});

test("an edit of one character is of its whole word, and both texts stay what they are", () => {
  const words = ["我们", "需要", "迁移", "订单", "服务", "然后", "删除", "文件"];
  const text = words.join("");
  for (let at = 0; at < text.length; at++) {
    const diff = inWholeWords([
      ["same", text.slice(0, at)],
      ["del", text[at]],
      ["ins", "猫"],
      ["same", text.slice(at + 1)],
    ]);
    const without = (kind) => diff.flatMap(([its, part]) => (its === kind ? [] : part)).join("");
    assert.deepEqual([without("ins"), without("del")], [text, `${text.slice(0, at)}猫${text.slice(at + 1)}`]);
    assert.ok(Object.fromEntries(diff).del.includes(words[at >> 1]), String(diff));
  }
});
