const assert = require("node:assert/strict");
const { test } = require("node:test");
const { render } = require("./listing");

test("each row keeps its line, line 0 included", () => {
  const at = (line, more) => ({ text: "s_nop 0", line, vgprs: 2, agprs: 0, sgprs: 3, ...more });
  const { text, lines } = render({ name: "k", instructions: [at(0, { isPeak: true }), at(null)] });
  assert.deepEqual(lines, [null, 0, null]);
  assert.deepEqual(
    text.split("\n").map((row) => row.split("; ")[1]),
    ["k", "2v 3s, line 1, peak", "2v 3s", undefined],
  );
});
