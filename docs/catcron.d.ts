/**
 * Types for userscripts that run under catcron. Copy this file beside your script, and start the
 * script's body with `/// <reference path="catcron.d.ts" />`. Times are epoch milliseconds.
 */

declare namespace Catcron {
  /** What every rejected promise carries. */
  interface Failure extends Error {
    code: string;
  }

  // #region generated
  interface Retry {
    /** Try a failed run this many more times. */
    times: number;
    /** Before a retry. It doubles. */
    delaySeconds?: number;
  }

  interface OwnTool {
    name: string;
    description?: string;
    /** A JSON Schema for an object. */
    parameters?: Record<string, any>;
  }

  interface StepBase {
    /** If its target never comes, the run goes on without it. */
    optional?: boolean;
    timeoutSeconds?: number;
  }

  interface OpenStep extends StepBase {
    do: "open";
    url: string;
  }

  interface RowClues {
    /** Its texts. The first is its name, and `least` of them must be there. */
    names?: string[];
    least?: number;
    /** The address or id that is its own. */
    link?: string;
    /** Where its links led, by their words. */
    links?: Record<string, string>;
    /** The heading of its list. */
    section?: string;
    /** The column in which its name stood. */
    column?: string;
    /** How many texts it had. */
    size?: number;
  }

  interface Clues {
    version: 1;
    /** For the user to know it by. */
    title: string;
    /** All that was noted of it, each as `kind:value`. */
    marks: string[];
    /** Each is a set of marks that nothing else had. */
    keys: string[][];
    /** Those that it lies in, from the inside out. */
    rows?: RowClues[];
    /** If the innermost may be mere layout: the names that nothing else on the whole page had. */
    pageKeys?: string[];
    /** The headings of the page's other sections. */
    otherSections?: string[];
    /** The page's title and main heading. */
    subject?: string[];
    size?: number;
    /** It is there to be used and not to be read, so its own words count. */
    isControl?: boolean;
    /** It holds other things. Once it holds more, it is not mistaken for its former only one. */
    isHolder?: boolean;
    /** It stands for its like in each row of a list. */
    inEveryRow?: boolean;
    /** It stands for its like in whichever row is first. */
    inFirstRow?: boolean;
    /** Of a control that nothing else names: a digest of its place and of all the text around it. */
    surroundings?: string;
    /** For the user to know a control's row by. */
    rowTitle?: string;
    /** The host of the frame that it is in, if that is not of the page's own origin. */
    frame?: string;
  }

  interface Target {
    /** Whatever this CSS matches, each time. */
    selector?: string;
    /** Remember the thing that this finds at the first read. */
    pick?: string;
    /** The thing with this label. */
    name?: string;
    /** Its kind, such as button, link or table. */
    role?: string;
    /** A text of its row, card or section. */
    within?: string;
    /** What the picker wrote. */
    clues?: Clues;
  }

  interface ClickStep extends StepBase {
    do: "click";
    target: Target;
    /** Say yes if the page asks. */
    confirm?: boolean;
  }

  interface DoubleClickStep extends StepBase {
    do: "doubleClick";
    target: Target;
    confirm?: boolean;
  }

  interface HoverStep extends StepBase {
    do: "hover";
    target: Target;
    confirm?: boolean;
  }

  interface FillStep extends StepBase {
    do: "fill";
    target: Target;
    value?: string | boolean;
    /** The name of one from `catcron secret set`, in place of `value`. */
    secret?: string;
    confirm?: boolean;
  }

  interface PressStep extends StepBase {
    do: "press";
    key: string;
    /** By default, what has the cursor. */
    target?: Target;
    confirm?: boolean;
  }

  interface ExpectStep extends StepBase {
    do: "expect";
    text?: string;
    target?: Target;
    gone?: boolean;
  }

  interface ReadStep extends StepBase {
    do: "read";
    target: Target;
    name: string;
    as?: "text" | "number" | "items";
  }

  interface DownloadStep extends StepBase {
    do: "download";
    target: Target;
    confirm?: boolean;
  }

  interface IfStep extends StepBase {
    do: "if";
    target: Target;
    steps: (OpenStep | ClickStep | DoubleClickStep | HoverStep | FillStep | PressStep | ExpectStep | ReadStep | DownloadStep | IfStep)[];
  }

  interface Condition {
    /** Go on only if the number is less. */
    below?: number;
    /** Go on only if the number is greater. */
    above?: number;
    /** Go on only if the number has moved by this much. */
    changePercent?: number;
    /** Go on only if the text has this. */
    contains?: string;
    /** Go on only if the text does not have this. */
    lacks?: string;
  }

  interface Watch {
    /** Run only if this page or feed has changed. */
    url?: string;
    /** The part of the page to watch. */
    selector?: string;
    /** Read with your logins. By default, only if its script may. */
    browser?: boolean;
    /** Parts that do not count. */
    ignore?: (string | Target)[];
    /** An extra wait in the browser. */
    delaySeconds?: number;
    /** The thing to watch, in place of `selector`. */
    target?: Target;
    /** The part of a JSON reply. */
    path?: string;
    /** What the part is. By default, text. */
    as?: "text" | "number" | "items";
    /** What must hold for the run to go on. */
    when?: Condition;
  }

  interface Options {
    /** What the task is called. */
    name: string;
    /** When it runs: '0 9 * * 1-5', '@every 90m', '@at 2027-01-05 15:00', @manual. */
    crontab: string;
    /** internal asks a model; event calls a listener; notice only tells you. */
    mode: "internal" | "event" | "notice";
    /** A later `create` with it updates this task. */
    key?: string;
    /** With false, the task is paused. */
    enabled: boolean;
    /** An IANA name, such as Asia/Tokyo. By default the machine's. */
    timezone?: string;
    /** No slot after this time fires. */
    until?: number;
    /** A random delay of up to this long. */
    jitterSeconds?: number;
    /** How a failed run is tried again. */
    retry?: Retry;
    /** Run once for missed slots. */
    catchUp: boolean;
    /** The longest that a run may last. */
    timeoutSeconds: number;
    /** Show a browser notification. A notice does by default. */
    notify: boolean;
    /** Channels to send results to. */
    deliver?: string[];
    /** When to notify and deliver. */
    notifyOn?: "always" | "error" | "news";
    /** What the model is asked, or the notice. */
    prompt?: string;
    /** From `catcron model list`. */
    modelId?: string;
    /** Installed skills, or `auto`. */
    skills?: string[] | "auto";
    /** From `catcron mcp list`. */
    mcp?: string[];
    /** A script's own functions, which its page serves. */
    tools?: OwnTool[];
    /** Sites that the model may read with your logins. */
    browserHosts?: string[];
    /** Let the model click and type on those sites, or on a script's. */
    browserActs?: boolean;
    /** Share files with your tasks that name it. */
    folder?: string;
    /** Most tool calls in a run. */
    maxIterations?: number;
    /** Most tokens in a day. */
    dailyTokenLimit?: number;
    /** A JSON Schema for the answer, the run's data. */
    outputSchema?: Record<string, any>;
    /** What to do in the browser first, with your logins. */
    steps?: (OpenStep | ClickStep | DoubleClickStep | HoverStep | FillStep | PressStep | ExpectStep | ReadStep | DownloadStep | IfStep)[];
    /** Let the model choose when a step's control is in doubt. */
    mend?: boolean;
    /** A page or feed that must have changed. */
    watch?: Watch;
    /** Let assistants read and run it. */
    shared?: boolean;
  }

  interface Reason {
    code: string;
    /** In English. */
    text: string;
    params?: Record<string, Reason | string>;
  }

  interface Task extends Options {
    id: string;
    createtime: number;
    updatetime: number;
    scriptId?: string;
    /** The name of the assistant that made it, as its program gave that. */
    assistant?: string;
    /** What an assistant has asked for it. It cannot run until the user has agreed. */
    needsApproval?: ("logins" | "acts" | "secrets" | "folder" | "skills" | "mcp" | "history")[];
    /** When the user last agreed. Since the first time, its runs and files may hold what is private. */
    approvedAt?: number;
    nextruntime?: number;
    lastruntime?: number;
    lastRunStatus?: "success" | "error";
    lastRunError?: string;
    lastRunReason?: Reason;
    conversationId?: string;
    /** Why catcron itself paused the task. */
    pausedReason?: string;
    pausedBecause?: Reason;
    /** Its run has waited too long for a browser or a listener, and is still waiting. */
    overdueSince?: number;
  }

  interface Usage {
    inputTokens: number;
    outputTokens: number;
    cacheCreationInputTokens: number;
    cacheReadInputTokens: number;
    /** In US dollars. Absent where no price is known. */
    cost?: number;
  }

  interface Delivery {
    channel: string;
    status: "pending" | "sent" | "failed";
    /** Also why the latest try of a pending one failed. */
    error?: string;
    reason?: Reason;
  }

  interface StepResult {
    /** A step is skipped if it is optional and failed, or if the run did not reach it. */
    status: "success" | "error" | "skipped";
    milliseconds: number;
    error?: string;
    reason?: Reason;
    /** Of an `if` whose target was there. */
    steps?: StepResult[];
  }

  interface RunFile {
    /** In the task's folder. */
    path: string;
    size: number;
  }

  interface Run {
    id: string;
    taskId: string;
    status: "waiting" | "running" | "success" | "error" | "skipped" | "missed";
    /** Absent for `runNow`. */
    scheduledAt?: number;
    starttime?: number;
    endtime?: number;
    /** Also says why it was skipped. */
    error?: string;
    result?: string;
    conversationId?: string;
    usage?: Usage;
    /** From 2, for the tries that `retry` makes. */
    attempt?: number;
    /** What a listener returned, if that was not a string, or the answer that fits `outputSchema`. Otherwise, the number or the items that a watch read. */
    data?: any;
    /** The model had nothing to report. */
    quiet?: boolean;
    /** It used a page's control or an MCP tool that changes things, so `retry` does not repeat it. */
    acted?: boolean;
    /** What else happened on the way, such as a request that was tried again. */
    notes?: string[];
    noteReasons?: (Reason | string)[];
    deliveries?: Delivery[];
    /** The code of `error`, if it has one. */
    reason?: Reason;
    /** One for each of the task's `steps`, and the files that those saved. */
    steps?: StepResult[];
    files?: RunFile[];
    /** The files that its model wrote. Unlike `files`, they go to no channel. */
    written?: RunFile[];
    modelId?: string;
    /** The start of a model's answer without its Markdown, if it has any. */
    plain?: string;
    /** The failure that it is waiting out before it tries again. */
    heldBy?: Reason | string;
  }

  interface Change {
    /** A unified diff of the lines. For a feed, each new entry with its link. */
    diff: string;
    /** All of the watched text, as it is now. */
    text: string;
  }

  interface Trigger {
    taskId: string;
    name: string;
    crontab: string;
    triggeredAt: number;
    scheduledAt?: number;
    attempt?: number;
    /** As given to `run`. */
    input?: string;
    /** Of a task with `watch`. */
    change?: Change;
    /** What the steps read, or the number or the items that a watch read. */
    data?: any;
  }

  interface OfferedModel {
    id: string;
    name: string;
    provider: "anthropic" | "openai" | "responses";
    model: string;
    maxTokens: number;
    contextWindow?: number;
  }

  interface Visit {
    tabId: number;
    url: string;
    title: string;
    /** Of the page's own HTTP answer. Absent if none was needed, as for a place in the same page. */
    status?: number;
  }

  interface Tab extends Visit {
    active: boolean;
    windowId: number;
    discarded: boolean;
  }

  interface PageHtml {
    title: string;
    url: string;
    html: string;
    truncated: boolean;
    totalLength: number;
  }

  interface FoundElement {
    selector: string;
    tag: string;
    text: string;
    visible: boolean;
  }

  interface Sighting {
    found: boolean;
    element?: FoundElement;
  }

  interface NewTab {
    tabId: number;
    url: string;
  }

  interface ActionResult {
    success: boolean;
    navigated: boolean;
    url: string;
    newTab?: NewTab;
  }

  interface ScrollPosition {
    scrollTop: number;
    scrollHeight: number;
    clientHeight: number;
    atBottom: boolean;
  }

  interface Screenshot {
    dataUrl: string;
    path?: string;
    size?: number;
  }
  // #endregion

  interface Tool extends OwnTool {
    /** Gets arguments that fit `parameters`. It returns a string or any JSON, for the model. */
    handler(args: any): unknown;
  }

  type TaskOptions = Pick<Options, "name" | "crontab" | "mode"> &
    Partial<Omit<Options, "tools">> & { tools?: Tool[] };
  type TaskChanges = Omit<Task, "tools"> & { tools?: (Tool | OwnTool)[] };

  interface TaskApi {
    create(options: TaskOptions): Promise<Task>;
    list(): Promise<Task[]>;
    get(id: string): Promise<Task | undefined>;
    /** Null resets an option. */
    update(id: string, changes: { [Field in keyof TaskChanges]?: TaskChanges[Field] | null }): Promise<Task>;
    remove(id: string): Promise<boolean>;
    runNow(id: string): Promise<void>;
    /** As `runNow`, but gives the run once it has ended, whatever its status. */
    run(id: string, options?: { input?: string }): Promise<Run>;
    /** A string that the callback returns is the run's `result`, and other JSON its `data`. */
    addListener(id: string, callback: (trigger: Trigger) => unknown): Promise<number>;
    addResultListener(id: string, callback: (run: Run) => unknown): Promise<number>;
    removeListener(listenerId: number | Promise<number>): Promise<void>;
    listRuns(id: string, limit?: number): Promise<Run[]>;
  }

  interface ToolCall {
    id: string;
    name: string;
    arguments: Record<string, unknown>;
    /** Among the `toolCalls` of a reply. */
    result?: string;
  }

  interface Reply {
    content: string;
    thinking: string;
    toolCalls: ToolCall[];
    usage: Usage;
    /** What else happened on the way, such as a request that was tried again. */
    notes: string[];
  }

  type ChatErrorCode = "rate_limit" | "auth" | "tool_timeout" | "max_iterations" | "api_error";

  type Chunk =
    | { type: "content_delta"; content: string }
    | { type: "thinking_delta"; content: string }
    | { type: "tool_call"; toolCall: ToolCall }
    | ({ type: "done" } & Reply)
    | { type: "error"; error: string; errorCode: ChatErrorCode; code: string };

  interface ChatMessage {
    id: string;
    role: "user" | "assistant" | "tool";
    content: string;
    createtime: number;
    thinking?: string;
    toolCalls?: ToolCall[];
    toolCallId?: string;
    isError?: boolean;
    usage?: Usage;
  }

  interface Conversation {
    readonly id: string;
    readonly title: string;
    readonly modelId: string;
    chat(text: string, options?: { tools?: Tool[] }): Promise<Reply>;
    /** Leaving the loop over its chunks stops the turn. */
    chatStream(text: string, options?: { tools?: Tool[] }): Promise<AsyncIterable<Chunk>>;
    getMessages(): Promise<ChatMessage[]>;
    clear(): Promise<void>;
    /** Stores an ephemeral one. */
    save(): Promise<void>;
  }

  interface ConversationApi {
    create(options?: {
      /** A known id resumes that conversation. */
      id?: string;
      system?: string;
      model?: string;
      maxIterations?: number;
      skills?: string[] | "auto";
      tools?: Tool[];
      /** It is not stored, and has only its own tools. */
      ephemeral?: boolean;
    }): Promise<Conversation>;
    get(id: string): Promise<Conversation | null>;
  }

  type Model = OfferedModel;

  interface ModelApi {
    list(): Promise<Model[]>;
    get(id: string): Promise<Model | null>;
    getDefault(): Promise<string>;
  }

  interface DomApi {
    navigate(
      url: string,
      options?: { tabId?: number; waitUntil?: boolean; timeout?: number },
    ): Promise<Visit>;
    readPage(options?: {
      tabId?: number;
      selector?: string;
      maxLength?: number;
      removeTags?: string[];
    }): Promise<PageHtml>;
    waitFor(
      selector: string,
      options?: { tabId?: number; timeout?: number },
    ): Promise<Sighting>;
    listTabs(): Promise<Tab[]>;
    click(selector: string, options?: { tabId?: number; trusted?: boolean }): Promise<ActionResult>;
    fill(
      selector: string,
      value: string | number | boolean,
      options?: { tabId?: number; trusted?: boolean },
    ): Promise<ActionResult>;
    scroll(
      direction: "up" | "down" | "top" | "bottom",
      options?: { tabId?: number; selector?: string },
    ): Promise<ScrollPosition>;
    /** `code` is the body of an async function. What it returns comes back as JSON. */
    executeScript(
      code: string,
      options?: { tabId?: number; world?: "ISOLATED" | "MAIN" },
    ): Promise<unknown>;
    startMonitor(tabId?: number): Promise<void>;
    peekMonitor(tabId?: number): Promise<{ hasChanges: boolean; dialogCount: number; nodeCount: number }>;
    stopMonitor(tabId?: number): Promise<{
      dialogs: { type: string; message: string }[];
      addedNodes: { tag: string; id: string; class: string | null; role: string | null; text: string }[];
    }>;
    screenshot(options?: {
      tabId?: number;
      selector?: string;
      fullPage?: boolean;
      quality?: number;
      saveTo?: string;
    }): Promise<Screenshot>;
  }

  interface File {
    path: string;
    size: number;
  }

  interface FilesApi {
    /** A data URL that names a type or base64 is decoded, unless `format` is "text". */
    write(path: string, content: string | Blob, format?: "text"): Promise<File>;
    read(path: string, format?: "text"): Promise<File & { content: string }>;
    read(path: string, format: "blob"): Promise<File & { data: Blob; mimeType: string }>;
    readAttachment(path: string): Promise<File & { id: string; data: Blob; mimeType: string }>;
    list(path?: string): Promise<Array<{ name: string; type: "file" | "directory"; size: number }>>;
    delete(path: string): Promise<{ success: true }>;
  }

  interface HttpResponse {
    status: number;
    statusText: string;
    readyState: 4;
    finalUrl: string;
    responseHeaders: string;
    responseText: string;
    responseXML: Document | null;
    response: unknown;
    context: unknown;
  }

  interface HttpRequest {
    url: string;
    method?: string;
    headers?: Record<string, string>;
    data?: XMLHttpRequestBodyInit;
    responseType?: "text" | "json" | "blob" | "arraybuffer" | "document" | "stream";
    overrideMimeType?: string;
    timeout?: number;
    /** Send no cookies. */
    anonymous?: boolean;
    /** Sent besides the browser's cookies, or with `anonymous` alone. */
    cookie?: string;
    user?: string;
    password?: string;
    redirect?: "follow" | "error" | "manual";
    nocache?: boolean;
    context?: unknown;
    onloadstart?(): void;
    onprogress?(response: HttpResponse & { loaded: number; total: number }): void;
    onreadystatechange?(response: HttpResponse): void;
    onload?(response: HttpResponse): void;
    onerror?(failure: { error: string; code: string }): void;
    ontimeout?(): void;
    onabort?(): void;
    onloadend?(): void;
  }

  interface NoticeDetails {
    text: string;
    title?: string;
    image?: string;
    /** Opens on a click. */
    url?: string;
    /** Replaces the script's notification with the same tag. */
    tag?: string;
    timeout?: number;
    silent?: boolean;
    oncreate?(id: string): void;
    onclick?(event: { id: string }): void;
    ondone?(byUser: boolean): void;
  }

  type NoticeArguments =
    | [details: NoticeDetails, ondone?: NoticeDetails["ondone"]]
    | [text: string, title?: string, image?: string, onclick?: NoticeDetails["onclick"]];

  interface OpenedTab {
    close(): void;
    closed: boolean;
    onclose?(): void;
  }

  interface Cookie {
    name: string;
    value: string;
    domain: string;
    path: string;
    secure: boolean;
    httpOnly: boolean;
    hostOnly: boolean;
    session: boolean;
    sameSite: "no_restriction" | "lax" | "strict" | "unspecified";
    /** In seconds. */
    expirationDate?: number;
  }

  type CookieDetails = Partial<Cookie> & { url?: string };

  /** The `GM.*` form of a `GM_*` function. */
  type Promising<F extends (...args: any[]) => unknown> = (
    ...args: Parameters<F>
  ) => Promise<ReturnType<F>>;
}

declare const CAT: {
  agent: {
    task: Catcron.TaskApi;
    conversation: Catcron.ConversationApi;
    model: Catcron.ModelApi;
    dom: Catcron.DomApi;
    opfs: Catcron.FilesApi;
  };
};

declare const GM_info: {
  scriptHandler: "catcron";
  version: string;
  scriptMetaStr: string;
  /** The fields of `==UserConfig==`, by group and key. */
  userConfig?: Record<string, Record<string, { title: string; type: string; default?: unknown }>>;
  userAgentData: { brands: { brand: string; version: string }[]; mobile: boolean; platform: string };
  isIncognito: boolean;
  script: Record<"name" | "namespace" | "version" | "description", string> &
    Record<"author" | "icon" | "header", string> &
    Record<"matches" | "excludes" | "grants" | "grant" | "connects", string[]> & { downloadURL?: string };
};
declare function GM_getValue<T>(name: string, fallback?: T): T;
declare function GM_setValue(name: string, value: unknown): void;
declare function GM_deleteValue(name: string): void;
declare function GM_listValues(): string[];
declare function GM_log(...parts: unknown[]): void;
declare function GM_getValues(wanted?: string[] | Record<string, unknown>): Record<string, unknown>;
declare function GM_setValues(values: Record<string, unknown>): void;
declare function GM_deleteValues(names: string[]): void;
declare function GM_addValueChangeListener(
  name: string,
  callback: (name: string, old: unknown, now: unknown, remote: boolean) => unknown,
): number;
declare function GM_removeValueChangeListener(id: number): void;
declare function GM_notification(...args: Catcron.NoticeArguments): void;
declare function GM_updateNotification(id: string, details: Partial<Catcron.NoticeDetails>): void;
declare function GM_closeNotification(id: string): void;
declare function GM_openInTab(
  url: string,
  optionsOrInBackground?: { active?: boolean; insert?: boolean; pinned?: boolean } | boolean,
): Catcron.OpenedTab;
declare function GM_registerMenuCommand(
  name: string,
  callback: () => unknown,
  options?: { id?: string | number; title?: string },
): string | number;
declare function GM_unregisterMenuCommand(id: string | number): void;
declare function CAT_registerMenuInput(
  name: string,
  callback: (value: any) => unknown,
  options?: { inputType?: "text" | "number" | "boolean"; inputLabel?: string; inputPlaceholder?: string; inputDefaultValue?: unknown },
): string;
declare function CAT_unregisterMenuInput(id: string): void;
declare function CAT_userConfig(): void;
declare function GM_getResourceText(name: string): string | undefined;
declare function GM_getResourceURL(name: string): string | undefined;
declare function GM_download(
  details: string | { url: string | Blob; name?: string; headers?: Record<string, string>; onload?(file: { path: string; size: number }): void; onerror?(failure: { error: string; details: string }): void },
  name?: string,
): void;
declare function GM_setClipboard(text: string): void;
declare function GM_cookie(
  action: "list" | "set" | "delete",
  details: Catcron.CookieDetails,
  callback?: (cookies: Catcron.Cookie[] | undefined, error: string | undefined) => unknown,
): void;
declare function GM_xmlhttpRequest(request: Catcron.HttpRequest): { abort(): void };

/** A run that fails with one is tried again at that time, and at least 5 s later. */
declare class CATRetryError extends Error {
  constructor(message: string, secondsOrTime: number | Date);
}

declare const GM: {
  info: typeof GM_info;
  getValue<T>(name: string, fallback?: T): Promise<T>;
  setValue(name: string, value: unknown): Promise<void>;
  deleteValue(name: string): Promise<void>;
  listValues(): Promise<string[]>;
  log(...parts: unknown[]): Promise<void>;
  getValues: Catcron.Promising<typeof GM_getValues>;
  setValues: Catcron.Promising<typeof GM_setValues>;
  deleteValues: Catcron.Promising<typeof GM_deleteValues>;
  addValueChangeListener: Catcron.Promising<typeof GM_addValueChangeListener>;
  removeValueChangeListener: Catcron.Promising<typeof GM_removeValueChangeListener>;
  notification: Catcron.Promising<typeof GM_notification>;
  updateNotification: Catcron.Promising<typeof GM_updateNotification>;
  closeNotification: Catcron.Promising<typeof GM_closeNotification>;
  openInTab: Catcron.Promising<typeof GM_openInTab>;
  registerMenuCommand: Catcron.Promising<typeof GM_registerMenuCommand>;
  unregisterMenuCommand: Catcron.Promising<typeof GM_unregisterMenuCommand>;
  download: Catcron.Promising<typeof GM_download>;
  getResourceText: Catcron.Promising<typeof GM_getResourceText>;
  getResourceUrl: Catcron.Promising<typeof GM_getResourceURL>;
  setClipboard: Catcron.Promising<typeof GM_setClipboard>;
  cookie: {
    list(details?: Catcron.CookieDetails): Promise<Catcron.Cookie[]>;
    set(details: Catcron.CookieDetails): Promise<void>;
    delete(details: Catcron.CookieDetails): Promise<void>;
  };
  xmlHttpRequest(request: Catcron.HttpRequest): Promise<Catcron.HttpResponse>;
};
