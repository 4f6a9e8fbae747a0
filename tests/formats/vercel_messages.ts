// The source of the Vercel AI SDK's fixtures. To check it against the SDK's types:
//   npm install ai zod typescript && npx tsc --noEmit --skipLibCheck --strict --module nodenext vercel_messages.ts
// The tests read what stands between the equals sign and the last semicolon as JSON.
import type { ModelMessage, UIMessage } from "ai";

export const fixtures: { model: ModelMessage[]; failures: ModelMessage[]; ui: UIMessage[] } = {
  "model": [
    {"role": "user", "content": [{"type": "text", "text": "Cancel my kettle order"}]},
    {"role": "assistant", "content": [
      {"type": "reasoning", "text": "It may be W-1."},
      {"type": "tool-call", "toolCallId": "c1", "toolName": "find", "input": {"item": "kettle"}}
    ]},
    {"role": "tool", "content": [
      {"type": "tool-approval-response", "approvalId": "a1", "approved": true},
      {"type": "tool-result", "toolCallId": "c1", "toolName": "find",
       "output": {"type": "json", "value": {"order_id": "W-9032", "item": "kettle"}}}
    ]}
  ],
  "failures": [
    {"role": "tool", "content": [{"type": "tool-result", "toolCallId": "c1", "toolName": "find",
      "output": {"type": "error-json", "value": {"order_id": "W-9032", "item": "kettle"}}}]},
    {"role": "tool", "content": [{"type": "tool-result", "toolCallId": "c1", "toolName": "find",
      "output": {"type": "error-text", "value": "order_id: W-9032"}}]},
    {"role": "tool", "content": [{"type": "tool-result", "toolCallId": "c1", "toolName": "find",
      "output": {"type": "execution-denied", "reason": "W-9032"}}]}
  ],
  "ui": [
    {"id": "m1", "role": "user", "parts": [{"type": "text", "text": "Cancel my kettle order"}]},
    {"id": "m2", "role": "assistant", "parts": [
      {"type": "step-start"},
      {"type": "tool-find", "toolCallId": "c1", "state": "output-available", "input": {"item": "kettle"},
       "output": {"order_id": "W-9032", "item": "kettle"}}
    ]}
  ]
};
