/** Shapes that the shim's parts share. protocol.d.ts has the host's side. */

interface Failure {
  code: string;
  message: string;
}

type ListenerKind = "trigger" | "result";

/** What a script says to the background. Anything may arrive, since scripts are not trusted. */
type FromScript =
  | { type: "open"; token: string; revision: string }
  | { type: "call"; id: number; method: string; params: unknown }
  | { type: "claim" | "decline"; offer: number }
  | { type: "overlap"; offer: number }
  // `value` is JSON text.
  | { type: "done"; offer: number; value?: string; error?: string; retryAt?: number };

type ToScript =
  | { type: "reply"; id: number; result?: unknown; error?: Failure }
  | { type: "offer"; offer: number; taskId: string; kind: ListenerKind; overlapMs?: number }
  | { type: "run"; offer: number; kind: ListenerKind; event: Host.Trigger | Host.Run }
  | { type: "rejoin" }
  | { type: "value"; name: string; value: string | null };

/** A script's line to the background: a runtime port in a page, a message channel in a sandbox. */
interface Line {
  post(message: FromScript): void;
  close(): void;
}
type Dial = (onMessage: (message: ToScript) => void, onClose: () => void) => Line;

type Channel = ReturnType<typeof catcronChannel>;
