// The server's bodies, under its own field names. A test compares them with its OpenAPI document.

export type Action = "execute" | "assume" | "ask" | "refuse" | "handoff";
export type Arguments = Record<string, unknown>;
export type Mode = "enforce" | "shadow" | "skip";
export type Name = string | number;

export interface Task {
  /** Comes back as `task`. */
  id?: Name;
  /** The conversation so far, in any format that askgate reads. A string is one message from the user. */
  messages?: readonly unknown[] | string;
  /** The tool's definition, with its name and JSON Schema. */
  tool?: object;
  /** The proposed call. Without it, the gate fills one in. */
  arguments?: object | string;
  /** A date, or a time with the user's zone, in ISO 8601. */
  now?: string;
  facts?: Record<string, unknown>;
  scope?: Record<string, unknown>;
  access?: readonly string[] | string;
  thread?: Name;
  user?: Name;
  call_id?: Name;
  /** Annotated slots, in place of a conversation and a call. */
  slots?: readonly (Partial<Slot> & Pick<Slot, "path">)[];
  irreversible?: boolean;
}

export interface Verdict {
  id: string;
  action: Action;
  unresolved: string[];
  questions: Question[];
  slots: Slot[];
  /** With secrets masked. Run the call with those that `claim` or `run` gives. */
  arguments: Arguments;
  uncertainty: number;
  red_line: boolean;
  card: Card;
  round_cost: number;
  judgement: Judgement | null;
  handoff: Handoff | null;
  warnings: string[];
  usage: Usage;
  /** The whole round as one message to the user. */
  prompt: string;
  /** What to give the agent in place of the result of a call that is not cleared. */
  note: string;
  /** From the server's hints. Run a "shadow" or "skip" call as it was proposed, whatever its `action`. */
  mode: Mode | null;
}

export interface Question {
  /** The key of its answer. */
  slot: string;
  text: string;
  options: unknown[];
  labels: string[];
  why: string;
  gain: number;
}

export interface Slot {
  path: string;
  description: string;
  value: unknown;
  options: unknown[];
  source: "user" | "system" | "tool" | "fact" | "preference" | "default" | null;
  quote: string | null;
  doubt: "missing" | "unsupported" | "superseded" | "conflicting" | "ambiguous" | "unverified" | "invalid" | null;
  suggested: unknown;
  kind: "intent" | "epistemic" | "aleatoric";
  required: boolean;
  severity: number;
  clarity: number;
  predictability: number;
  default: unknown;
  trust: number;
  open_ended: boolean;
  question: string | null;
  confidence: number | null;
  rule: string | null;
  label: string | null;
  secret: boolean;
}

export interface Card {
  read: CardLine[];
  guessed: CardLine[];
  plan: string;
  unsure: CardLine[];
  language: string;
}

export interface CardLine {
  slot: string;
  text: string;
  value: unknown;
  source: string | null;
  quote: string | null;
}

export interface Handoff {
  goal: string;
  reason: string;
  known: CardLine[];
  open: CardLine[];
  checks: string[];
}

export interface Judgement {
  decision: "eligible" | "ineligible" | "insufficient";
  reason: string;
  evidence: string[];
  missing_fields: string[];
  next_step: string;
  facts: KnownFact[];
  retrieved: string[];
  warnings: string[];
  needs_person: boolean;
  clause_texts: string[];
  customer_text: string;
  to_fetch: string[];
  usage: Usage;
  handoff: Handoff | null;
}

export interface KnownFact {
  name: string;
  value: unknown;
  source: "fact" | "tool" | "user" | "default" | "argument";
  quote: string | null;
  claim: boolean;
}

export interface Usage {
  model_calls: number;
  input_tokens: number;
  output_tokens: number;
  cost: number | null;
  lookups: number;
  seconds: number;
}

export interface Problem {
  code:
    | "bad_json"
    | "unauthorized"
    | "wrong_user"
    | "unknown_verdict"
    | "unknown_route"
    | "wrong_method"
    | "not_cleared"
    | "outcome_unknown"
    | "already_run"
    | "nothing_to_record"
    | "too_large"
    | "bad_input"
    | "store_failed";
  error: string;
  result?: unknown;
}

export type ForTask<Body> = Body & { task: Name | null };
