/** Shapes that the shim's parts share. protocol.d.ts has the host's side. */

interface Failure {
  code: string;
  message: string;
  reason?: Host.Reason;
}

/** A reason, or text that has no code and is shown as it is. */
type Words = Host.Reason | string;

type ListenerKind = "trigger" | "result" | "tool";

/** Its `taskId` may be that of a turn, or of a skill script's call. */
interface ToolEvent {
  taskId: string;
  name: string;
  arguments: object;
}

interface Call {
  id: number;
  method: string;
  params: unknown;
}

/** What a script says to the background. Anything may arrive, since scripts are not trusted. */
type FromScript =
  | { type: "open"; token: string; revision: string; probe: ArrayBuffer }
  | ({ type: "call" } & Call)
  | { type: "calls"; calls: Call[] }
  | { type: "claim" | "decline"; offer: number }
  | { type: "overlap"; offer: number }
  // `value` is JSON text.
  | { type: "done"; offer: number; value?: string; error?: string; retryAt?: number };

type PageEvent = Host.PageEvent["event"];

type ToScript =
  | { type: "reply"; id: number; result?: unknown; error?: Failure }
  | { type: "offer"; offer: number; taskId: string; kind: ListenerKind; overlapMs?: number }
  | { type: "run"; offer: number; kind: ListenerKind; event: Host.Trigger | Host.Run | ToolEvent }
  | { type: "rejoin" }
  | { type: "event"; event: PageEvent }
  | { type: "value"; name: string; value: string | null };

/** A script's line to the background: a runtime port in a page, a message channel in a sandbox. */
interface Line {
  post(message: FromScript): void;
  close(): void;
}
type Dial = (onMessage: (message: ToScript) => void, onClose: () => void) => Line;

type Channel = ReturnType<typeof catcronChannel>;

/** `GM_*` functions, by their names without that prefix. */
// biome-ignore lint/suspicious/noExplicitAny: a script may pass anything.
type GmFunctions = Record<string, (...args: any[]) => unknown>;

/** What each group of `GM_*` functions is made with. */
interface GmTools {
  channel: Channel;
  /** Tell the user of an error. */
  report(error: unknown): void;
  /** Call one of the script's callbacks, if it gave one. What it throws is reported. */
  callBack(callback: unknown, ...args: unknown[]): void;
  /** Warn of each option that is not among those supported. */
  checkOptions(name: string, options: object, supported: string[]): void;
}
