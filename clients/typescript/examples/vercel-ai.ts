// A Vercel AI SDK agent behind the gate. Its model is the SDK's mock, so it needs no key.
import { generateText, stepCountIs, tool, type Tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { Askgate, isCleared, type Verdict } from "askgate-client";
import { z } from "zod";

const { ASKGATE_URL: url = "http://127.0.0.1:8000", ASKGATE_TOKEN: token } = process.env;
if (!token) throw new Error("Set ASKGATE_TOKEN to the token of `askgate serve`.");
const gate = new Askgate({ url, token });
const conversation = { thread: crypto.randomUUID(), user: "ana" };

/** Your form goes here. It gives the answers by slot, or nothing if the user does not reply. */
async function askUser(verdict: Verdict): Promise<Record<string, unknown> | undefined> {
  for (const question of verdict.questions) console.log(`Gate: ${question.text}`);
  console.log("User: 60");
  return { amount: "60" };
}

/** A tool that runs only once the gate has cleared its call, and then with the gate's arguments. */
function gated<Input extends object>(
  name: string,
  description: string,
  inputSchema: z.ZodType<Input>,
  run: (input: Input) => unknown,
): Tool {
  const definition = { name, description, inputSchema: z.toJSONSchema(inputSchema, { io: "input" }) };
  return tool<unknown, unknown>({
    description,
    inputSchema,
    // `messages` lacks the SDK's `system`. To make that evidence, add it as a system message.
    async execute(input, { messages, toolCallId }) {
      const call = { tool: definition, arguments: input as Input, call_id: toolCallId };
      let verdict = await gate.check({ messages, ...call, ...conversation });
      if (verdict.mode === "shadow" || verdict.mode === "skip") return run(call.arguments);
      for (let round = 0; round < 3 && verdict.action === "ask"; round++) {
        const answers = await askUser(verdict);
        if (!answers) break;
        verdict = await gate.answer(verdict.id, answers, conversation.user);
      }
      if (!isCleared(verdict)) return verdict.note;
      const result = await gate.run(verdict.id, (args) => run(inputSchema.parse(args)));
      // Answers may have changed the call, so the model is told what ran. What follows the mark is never evidence.
      return `${JSON.stringify(result)}\n[askgate] Ran with ${JSON.stringify(verdict.arguments)}.`;
    },
  });
}

const sendMoney = gated(
  "send_money",
  "Send money to a saved contact.",
  z.object({ to: z.string(), amount: z.number() }),
  ({ to, amount }) => {
    console.log(`Bank: sent ${amount} to ${to}`);
    return { status: "sent" };
  },
);

// It guesses an amount, and then repeats the tool's result.
const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const last = prompt.at(-1);
    const [part] = last?.role === "tool" ? last.content : [];
    const result = part?.type === "tool-result" && part.output.type === "text" ? part.output.value : undefined;
    const guess = { toolCallId: "call-1", toolName: "send_money", input: JSON.stringify({ to: "Mia", amount: 50 }) };
    return {
      content: [result ? { type: "text", text: result } : { type: "tool-call", ...guess }],
      finishReason: { unified: result ? "stop" : "tool-calls", raw: undefined },
      usage: {
        inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 0, text: 0, reasoning: 0 },
      },
      warnings: [],
    };
  },
});

const prompt = "Send Mia some money.";
console.log(`User: ${prompt}`);
const { text } = await generateText({ model, prompt, tools: { send_money: sendMoney }, stopWhen: stepCountIs(3) });
console.log(`The model read: ${text}`);
