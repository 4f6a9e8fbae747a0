import type { Arguments, ForTask, Judgement, Name, Problem, Task, Verdict } from "./types.js";

export type * from "./types.js";

/** The server turned a request down. There is no `code` where something else answered, such as a proxy. */
export class AskgateError extends Error {
  override readonly name = "AskgateError";
  readonly status: number;
  readonly code: Problem["code"] | undefined;
  /** With `already_run`: the result that was recorded. */
  readonly result: unknown;

  constructor(status: number, problem?: Partial<Problem>) {
    super(problem?.error ?? `The answer has the status ${status}, and is not askgate's. Check the URL.`);
    this.status = status;
    this.code = problem?.code;
    this.result = problem?.result;
  }
}

/** The tool ran, but its result was not stored. Pass `result` to `record` later. */
export class ResultNotRecorded extends Error {
  override readonly name = "ResultNotRecorded";
  readonly result: unknown;

  constructor(result: unknown, cause: unknown) {
    super("The tool ran, but its result was not stored. Pass this error's result to record().", { cause });
    this.result = result;
  }
}

export interface Options {
  /** Where `askgate serve` listens. */
  url: string;
  /** The value of the server's ASKGATE_TOKEN. */
  token: string;
  /** How long one request may take, in milliseconds. By default two minutes. */
  timeout?: number;
}

/** Whether the call may run. */
export function isCleared(verdict: Verdict): boolean {
  return verdict.action === "execute" || verdict.action === "assume";
}

/** A client of `askgate serve`. It never retries a request. */
export class Askgate {
  readonly #options: Options;

  constructor(options: Options) {
    this.#options = { ...options, url: options.url.replace(/\/$/, "") };
  }

  /** Decides whether a call may run, and what to ask if not. */
  check(task: Task): Promise<ForTask<Verdict>> {
    return this.#post("check", task);
  }

  /** Decides whether the server's policy allows what the user asks for. */
  judge(task: Task): Promise<ForTask<Judgement>> {
    return this.#post("judge", task);
  }

  /** Takes the user's answers, by slot, and gives the call's next verdict. `user` is that of the check. */
  answer(verdict: string, answers: Record<string, unknown>, user?: Name): Promise<ForTask<Verdict>> {
    return this.#post("answer", { verdict, answers, user });
  }

  /** Gives a cleared call's whole arguments, once. Make the call, then `record` how it ended. */
  async claim(verdict: string): Promise<Arguments> {
    return (await this.#post<{ arguments: Arguments }>("claim", { verdict })).arguments;
  }

  /** Says how a claimed call or a handoff ended. A call that has not `happened` can be claimed again. */
  async record(verdict: string, outcome: { happened: boolean; result?: unknown }): Promise<void> {
    await this.#post("record", { verdict, ...outcome });
  }

  /**
   * Claims, calls `tool` and records, so that it runs at most once. A repeat gives the stored result, as JSON data.
   * A tool that throws may have acted all the same, so its outcome stays unknown until you `record` it.
   */
  async run(verdict: string, tool: (args: Arguments) => unknown): Promise<unknown> {
    let args: Arguments;
    try {
      args = await this.claim(verdict);
    } catch (error) {
      if (error instanceof AskgateError && error.code === "already_run") return error.result;
      throw error;
    }
    const result = await tool(args);
    try {
      await this.record(verdict, { happened: true, result });
    } catch (cause) {
      throw new ResultNotRecorded(result, cause);
    }
    return result;
  }

  async #post<Body>(route: string, body: object): Promise<Body> {
    const { url, token, timeout = 120_000 } = this.#options;
    const response = await fetch(`${url}/v1/${route}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: JSON.stringify(body, wellFormed),
      signal: AbortSignal.timeout(timeout),
    });
    if (response.ok) return (await response.json()) as Body;
    throw new AskgateError(response.status, (await response.json().catch(() => undefined)) as Problem | undefined);
  }
}

/** Cutting a string short can leave half of an emoji, which is not valid UTF-8. */
function wellFormed(_: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}
