// Against a real server with a policy and hints, which tests/real/test_typescript_client.py starts.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Askgate, isCleared, ResultNotRecorded } from "askgate-client";

const { ASKGATE_URL: url, ASKGATE_TOKEN: token } = process.env;
assert(url && token, "Set ASKGATE_URL and ASKGATE_TOKEN.");
const gate = new Askgate({ url: `${url}/`, token });
const tool = { name: "pay", inputSchema: { type: "object", properties: { amount: { type: "number" } } } };
const payment = { messages: "Send Mia 60 dollars.", tool, arguments: { amount: 60 } };

test("a guess is asked about, and the answer runs once", async () => {
  const asked = await gate.check({ ...payment, messages: "Send Mia some money.", id: 7, user: "ana" });
  assert.deepEqual([asked.task, isCleared(asked), asked.unresolved], [7, false, ["amount"]]);
  await assert.rejects(gate.run(asked.id, () => assert.fail()), { status: 409, code: "not_cleared" });
  const cleared = await gate.answer(asked.id, { amount: 5 }, "ana");
  assert(isCleared(cleared));
  assert.deepEqual(await gate.run(cleared.id, (args) => ({ paid: args.amount })), { paid: 5 });
  assert.deepEqual(await gate.run(cleared.id, () => assert.fail()), { paid: 5 });
});

test("a tool that throws is not run again until its outcome is recorded", async () => {
  const { id } = await gate.check(payment);
  await assert.rejects(gate.run(id, () => Promise.reject(new RangeError())), RangeError);
  await assert.rejects(gate.claim(id), { code: "outcome_unknown" });
  await gate.record(id, { happened: false });
  assert.deepEqual(await gate.claim(id), { amount: 60 });
});

test("a result that cannot be stored still reaches the caller", async () => {
  const { id } = await gate.check(payment);
  await assert.rejects(gate.run(id, () => 1n), (error) => error instanceof ResultNotRecorded && error.result === 1n);
});

test("a check gives the tool's mode", async () => {
  assert.equal((await gate.check(payment)).mode, null);
  assert.equal((await gate.check({ ...payment, tool: { ...tool, name: "tip" } })).mode, "shadow");
});

test("a request is judged", async () => {
  assert.equal((await gate.judge({ messages: "I want to return my order." })).decision, "insufficient");
});

test("half of an emoji does not fail a check", async () => {
  assert(isCleared(await gate.check({ ...payment, messages: `${payment.messages} 🙂🙂`.slice(0, -1) })));
});

test("a failure has its status, its code and the field", async () => {
  await assert.rejects(gate.check({ ...payment, now: "soon" }), { status: 422, code: "bad_input", message: /now/ });
  await assert.rejects(new Askgate({ url, token: "wrong" }).check(payment), { status: 401, code: "unauthorized" });
});
