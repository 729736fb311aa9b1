// Generated from the host's types by `python -m tests.support.declarations`. Do not edit.

declare namespace Host {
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

  interface CheckedTask extends Task {
    /** Why its runs will fail, or go unheard, as things stand. */
    warnings?: string[];
    warningReasons?: (Reason | string)[];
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

  interface WatchPowers {
    browser?: boolean;
  }

  interface Powers {
    mode?: "internal" | "event" | "notice";
    scriptId?: string;
    watch?: WatchPowers;
    steps?: unknown[];
    skills?: string[] | "auto";
    mcp?: string[];
    tools?: unknown[];
    browserHosts?: string[];
    browserActs?: boolean;
    folder?: string;
  }

  interface Exposure {
    reads: ("pages" | "mcp" | "skills" | "folder")[];
    sends: ("fetch" | "acts" | "tools" | "mcp" | "skills" | "folder")[];
  }

  interface TaskDraft {
    options: Record<string, any>;
    /** What the sentence left for the user to give. */
    lacks: Reason[];
  }

  interface Trend {
    name: string;
    /** Oldest first. Many samples are thinned out, and their peaks are kept. */
    points: [number, number][];
    /** The newest, as its page writes it. */
    text?: string;
    /** The thresholds of its watch. */
    below?: number;
    above?: number;
  }

  interface Row {
    task: Task;
    schedule: string;
    /** Newest first. */
    recent: ("waiting" | "running" | "success" | "error" | "skipped" | "missed")[];
    tokensToday: number;
    scriptName?: string;
    scriptDisabled?: boolean;
    /** Of the run that has not ended, if there is one. */
    openStatus?: "waiting" | "running" | "success" | "error" | "skipped" | "missed";
    /** What it lacks, or else the stage for which it queues. */
    waitsFor?: "page" | "tools" | "browser" | "steps" | "watch" | "listener" | "model" | "notice" | "time";
    /** When a pending try is due. */
    retryAt?: number;
    /** It is in the group `failing`. */
    failing?: boolean;
    /** Why its runs are skipped today, if a daily limit is spent. */
    limitSpent?: string;
    limitReason?: Reason;
    /** Its long options are cut or left out. `task.get` has them. */
    abridged?: boolean;
    /** Its first number, over the last 30 days. */
    trend?: Trend;
  }

  interface Table {
    total: number;
    rows: Row[];
    totalToday: number;
    dailyTokenLimit: number;
    /** Why no model is called today, if a limit on all tasks together is spent. */
    limitSpent?: string;
    limitReason?: Reason;
  }

  interface Selection {
    total: number;
    tasks: Task[];
  }

  interface ListedRun extends Run {
    taskName: string;
    read: boolean;
    /** The start of what it has to say, as one line of plain text. */
    line?: string;
  }

  interface Summary {
    upcoming: Selection;
    failing: Selection;
    waiting: Selection;
    /** Those that have spent their own daily limit. */
    spent: Selection;
    running: Selection;
    /** The results that are unread, apart from failures, and the newest of them. */
    unread: number;
    newestUnread: ListedRun[];
    limitSpent?: string;
    limitReason?: Reason;
  }

  interface Piece {
    kind: "same" | "removed" | "added" | "gap";
    text?: string;
    /** Of an item. */
    link?: string;
  }

  interface ShownChange {
    url: string;
    pieces: Piece[];
  }

  interface Story {
    /** Of the run, and then of those just before it that said the same. */
    ids: string[];
    taskId: string;
    taskName: string;
    time: number;
    read: boolean;
    error?: Reason | string;
    text?: string;
    data?: any;
    change?: ShownChange;
    files?: RunFile[];
    /** The run's own page has more. */
    isCut?: boolean;
    isUndelivered?: boolean;
  }

  interface RunCount {
    taskId: string;
    taskName: string;
    count: number;
    status?: "waiting" | "running" | "success" | "error" | "skipped" | "missed";
  }

  interface Day {
    day: string;
    stories: Story[];
    /** The tasks that had more stories than a day shows of one task. */
    more: RunCount[];
    /** How many runs had nothing to say, and on request whose they were. */
    quiet: number;
    quietTasks?: RunCount[];
  }

  interface Tile {
    taskId: string;
    taskName: string;
    trend: Trend;
  }

  interface Feed {
    days: Day[];
    hasMore: boolean;
    unread: number;
    tiles: Tile[];
  }

  interface Citation {
    type: "source";
    url: string;
    title?: string;
  }

  interface Text {
    type: "text";
    text: string;
    /** What it cites. */
    sources?: Citation[];
    native?: Record<string, any>;
  }

  interface Image {
    type: "image";
    mediaType: string;
    /** In base64. */
    data: string;
  }

  interface Thinking {
    type: "thinking";
    /** Empty where the server keeps it secret. */
    text: string;
    native?: Record<string, any>;
  }

  interface ToolCall {
    type: "toolCall";
    id: string;
    name: string;
    arguments: Record<string, any>;
    /** What the model wrote for arguments, if it is not a whole JSON object. Such a call never runs. */
    malformed?: string;
    /** The model's server runs it, and its result is in the model's own message. */
    onServer?: boolean;
    native?: Record<string, any>;
  }

  interface ToolResult {
    type: "toolResult";
    callId: string;
    parts: (Text | Image | Citation)[];
    isError?: boolean;
    native?: Record<string, any>;
  }

  interface Message {
    role: "user" | "assistant";
    parts: (Text | Image | Citation | Thinking | ToolCall | ToolResult)[];
  }

  interface LogLine {
    /** Counts up within its script. */
    seq: number;
    time: number;
    level: "debug" | "info" | "warn" | "error";
    message: string;
    /** The script has been changed since, so a line number in the message may no longer fit. */
    outdated?: boolean;
  }

  interface RunDetail {
    run: Run;
    messages: Message[];
    resultHtml?: string;
    /** What the task's script wrote while the run went on. */
    log?: LogLine[];
    /** `run.toSteps` has something to work from. */
    hasTrail?: boolean;
  }

  interface SecretEntry {
    name: string;
    host: string;
  }

  interface RowChoice {
    this: Target;
    first: Target;
  }

  interface Draft {
    name: string;
    steps: (OpenStep | ClickStep | DoubleClickStep | HoverStep | FillStep | PressStep | ExpectStep | ReadStep | DownloadStep | IfStep)[];
    browserHosts: string[];
    secrets: SecretEntry[];
    /** For each step in the first row of a list, the two things that it may mean. */
    choices: RowChoice[];
    /** What the user did that is not among the steps. */
    omitted: Reason[];
    watch?: Watch;
    /** Words that came with the last action, and so may show that the job has worked. */
    check?: string;
    /** Of a model's run: it may have chosen what to do by what it saw. */
    tookJudgement?: boolean;
    /** Of a model's run: its task's schedule, and whom that tells. */
    kept?: Record<string, any>;
  }

  interface ChatCall {
    id: string;
    name: string;
    arguments: Record<string, any>;
    /** Only among the `toolCalls` of a turn that has ended. */
    result?: string;
  }

  interface ChatMessage {
    id: string;
    role: "user" | "assistant" | "tool";
    content: string;
    createtime: number;
    thinking?: string;
    toolCalls?: ChatCall[];
    /** In a tool's result: the call that it answers. */
    toolCallId?: string;
    isError?: boolean;
    usage?: Usage;
  }

  interface RunReply {
    content: string;
    usage: Usage;
    notes: string[];
    noteReasons: (Reason | string)[];
    messages: ChatMessage[];
    html?: string;
  }

  interface Conversation {
    id: string;
    title: string;
    createtime: number;
    updatetime: number;
    /** Stored only if the script chose one. Otherwise it is the default at each turn. */
    modelId?: string;
    system?: string;
    maxIterations?: number;
    skills?: string[] | "auto";
    ownToolsOnly?: boolean;
    /** The task whose runs it begins with. */
    taskId?: string;
  }

  interface Setup {
    id: string | null;
    system: string | null;
    model: string | null;
    maxIterations: number | null;
    skills: string[] | "auto" | null;
    ephemeral: boolean;
    /** The history so far, from a page that holds an ephemeral conversation. */
    messages: ChatMessage[] | null;
  }

  interface TurnFailure {
    code: "parseError" | "invalidRequest" | "methodNotFound" | "invalidParams" | "invalidCron" | "invalidScript" | "invalidSettings" | "notFound" | "conflict" | "unauthorized" | "forbidden" | "limitExceeded" | "rateLimited" | "storage" | "keyring" | "network" | "timeout" | "noBrowser" | "browser" | "disconnected" | "notDelivered" | "internal" | "stillRunning" | "mismatch";
    message: string;
    errorCode?: "rate_limit" | "auth" | "tool_timeout" | "max_iterations" | "api_error";
    reason?: Reason;
  }

  interface TurnResult {
    content: string;
    thinking: string;
    toolCalls: ChatCall[];
    usage: Usage;
    notes: string[];
    noteReasons: (Reason | string)[];
    failure: TurnFailure | null;
    /** The whole conversation, for a caller that holds it. */
    messages: ChatMessage[];
  }

  interface ListedConversation {
    id: string;
    title: string;
    updatetime: number;
    messages: number;
  }

  interface OfferedModel {
    id: string;
    name: string;
    provider: "anthropic" | "openai" | "responses";
    model: string;
    maxTokens: number;
    contextWindow?: number;
  }

  interface Offer {
    default: string;
    models: OfferedModel[];
  }

  interface Preview {
    url: string;
    title: string;
    text: string;
    /** What a run would have as its `data`. */
    data?: any;
    /** Of the part's words. It equals that of a `Pick` if the same was read as was picked. */
    digest?: string;
  }

  interface Suggestion {
    /** With `browser` set. */
    watch: Watch;
    preview: Preview;
  }

  interface PageHtml {
    title: string;
    url: string;
    html: string;
    truncated: boolean;
    totalLength: number;
  }

  interface ShownHtml extends PageHtml {
    /** The page's HTTP status. */
    status?: number;
    /** The page, or data that it asked for, came from the browser's cache and may be old. */
    fromCache?: boolean;
    /** Only if it is not HTML. Then `html` is its source. */
    contentType?: string;
    /** The first number that no control's reference has. */
    nextReference?: number;
    /** What each of `find` matches. The elements of `html` are numbered from 0. */
    matches?: Record<string, number[]>;
  }

  interface Pick {
    /** The thing itself, the same part of whichever row is first, or the list that it is in. */
    meaning: "this" | "first" | "list";
    /** Absent for the whole page. */
    target: Target | null;
    /** How it can be read, from the likeliest. */
    ways: ("text" | "number" | "items")[];
    /** Its start. */
    text: string;
    digest: string;
  }

  interface Proposal {
    picks: Pick[];
    ignore: Target[];
    /** For each of `ignore`, the numbers of the elements that it covers. */
    covered: number[][];
  }

  interface Box {
    left: number;
    top: number;
    width: number;
    height: number;
  }

  interface Candidate {
    text: string;
    /** What stands beside it, such as its label and its row's name. */
    place: string;
    /** Absent if nothing tells it from other things. */
    target?: Target;
    /** Where it was at that read. Absent inside a shadow tree or a frame. */
    selector?: string;
    box?: Box;
  }

  interface Doubt {
    candidates: Candidate[];
    /** A JPEG. */
    picture?: string;
    /** If it is a step's and not the watch's: its number from 0, after that of any `if` around it. */
    step?: number[];
  }

  interface Control {
    target: Target;
    /** If it is in the first row of a list: the same part of whichever row is first. */
    first?: Target;
    /** Its row is known by a number or a date, so a newer one will take its place. */
    isDated?: boolean;
    kind?: "link" | "signIn" | "password" | "code" | "suggesting" | "blank" | "other";
    /** The name under which its form sends it. */
    field?: string;
  }

  interface Gesture {
    kind: "open" | "click" | "doubleClick" | "hover" | "fill" | "press" | "download" | "confirm" | "decline" | "expect" | "read" | "watch";
    tabId: number;
    /** Of the tab. */
    url: string;
    /** The same for each gesture at one element. */
    element?: string;
    /** Absent if an earlier gesture at the element has given it. */
    control?: Control;
    /** What the field holds, or the key. A secret's value is never sent. */
    value?: string | boolean;
    isSecret?: boolean;
    /** What a rich editor held before. */
    formerText?: string;
    pick?: Pick;
    ignore?: Target[];
  }

  interface StepsTrial {
    steps: StepResult[];
    data: Record<string, any>;
    /** They were fetched, and not kept. */
    files: RunFile[];
    doubt?: Doubt;
  }

  interface DayUsage {
    day: string;
    taskId: string;
    name: string;
    total: number;
    usage: Usage;
    /** In US dollars, of the tokens whose price is known. `usage.cost` is there only if all are. */
    knownCost: number;
  }

  interface DayTotal {
    day: string;
    total: number;
    /** In US dollars, of the tokens whose price is known. */
    knownCost: number;
    /** Some of the day's tokens have no known price. */
    unpriced: boolean;
  }

  interface UsageReport {
    today: string;
    totalToday: number;
    dailyTokenLimit: number;
    rows: DayUsage[];
    days: DayTotal[];
    knownCostToday: number;
    knownCostThisMonth: number;
    dailyCostLimit?: number;
    monthlyCostLimit?: number;
  }

  interface Month {
    runs: number;
    /** How many past runs the figures below go by. With none, they are absent. */
    basedOn: number;
    tokens?: number;
    cost?: number;
  }

  interface EngineStatus {
    home: string;
    tasks: number;
    scripts: number;
    running: number;
    /** Some task that needs no browser has a next slot, so the engine stays up. */
    hasPlans: boolean;
    browsers: ("chromium" | "firefox")[];
    userScriptsOff: ("chromium" | "firefox")[];
    /** The browsers whose extension was refused. */
    mismatched: ("chromium" | "firefox")[];
    settingsError?: string;
    schedulerError?: string;
    schedulerReason?: Reason;
  }

  interface Declared {
    name: string;
    namespace: string;
    version: string;
    description: string;
    names: Record<string, string>;
    descriptions: Record<string, string>;
    matches: string[];
    excludes: string[];
    runAt: "document_start" | "document_end" | "document_idle";
    noframes: boolean;
    background: boolean;
    grants: string[];
    connects: string[];
    requires: string[];
    warnings: string[];
    /** For each grant, gravest first, the key of the extension's message that describes it. */
    abilities: Record<string, string>;
    storageName: string | null;
    /** Those of `matches` that are not held to a named site. */
    everySite: string[];
    /** Those of `connects` that name no one site: `*`, and public suffixes such as `co.uk`. */
    openConnects: string[];
    warningReasons: (Reason | string)[];
  }

  interface Sites {
    patterns: string[];
    include: string[];
    exclude: string[];
  }

  interface Header extends Declared {
    sites: Sites;
    crontab: string | null;
    author: string;
    icon: string;
    /** The address of each, by its name. */
    resources: Record<string, string>;
    /** It runs only in such windows. */
    runsIn: "normal" | "incognito" | null;
    /** It runs when it is chosen in the popup, and not when its page loads. */
    byMenu: boolean;
  }

  interface Allowed {
    hosts?: string[];
    /** The MCP servers, and the skills' scripts, that its model may use. */
    mcp?: string[];
    skills?: string[];
    /** Its `CAT.agent.dom` may act in pages as well as read them. */
    acts?: boolean;
  }

  interface ConfigField {
    group: string;
    name: string;
    title: string;
    type: "text" | "textarea" | "checkbox" | "number" | "select" | "mult-select" | "time";
    description?: string;
    default?: string | boolean | number | (string | boolean | number)[];
    /** Of a number, or of a text's length. */
    min?: number;
    max?: number;
    unit?: string;
    password?: boolean;
    values?: (string | boolean | number)[];
    /** The stored list that gives the choices, in place of `values`. */
    bind?: string;
  }

  interface Script extends Header {
    id: string;
    /** A digest of the source: it changes with every edit, whatever `@version` says. */
    revision: string;
    origin: string | null;
    enabled: boolean;
    allowed: Allowed;
    /** Null until a worker has read its `==UserConfig==`. It does not run before that. */
    config: ConfigField[] | null;
    /** What its header asks for that catcron did not offer when the user confirmed it. */
    withheld: string[];
    /** A digest of the parser that read its header. */
    readBy: string;
    /** The user wrote its text in the dashboard. Null if it is from a release that did not note that. */
    edited: boolean | null;
    /** The key of the edited text that an update replaced. */
    earlierCode: string | null;
    /** A browser starts a background script again when this changes. */
    restarts: number;
  }

  interface Escalation {
    grants: string[];
    matches: string[];
    connects: string[];
    liftedExcludes: string[];
    background: boolean;
    otherOrigin: boolean;
    storageName: string | null;
    requires: string[];
    /** A schedule that is new, or changed. */
    crontab: string | null;
    /** It no longer has `@noframes`. */
    frames: boolean;
  }

  interface Review {
    source: string;
    origin: string | null;
    header: Header;
    installed: Script | null;
    /** Present when the user should confirm an update. */
    escalation: Escalation | null;
    /** The names of the other scripts with its `@storageName`. */
    sharesWith: string[];
    /** Present if a task of its could both read what is private and send it anywhere. */
    exposure: Exposure | null;
    /** Present if an update is no step forward. */
    standing: "identical" | "sameVersion" | "older" | null;
    /** The installed script that this was, under another `@name` or `@namespace`. It stays. */
    renamed: Script | null;
    /** The installed script has a `@crontab` and this has none, so its task would be paused. */
    dropsCrontab: boolean;
    /** The installed text has the user's edits, or is from a release that did not note them. */
    replacesEdits: "yes" | "maybe" | null;
  }

  interface ShownScript extends Declared {
    id: string;
    revision: string;
    enabled: boolean;
    origin?: string;
    crontab?: string;
  }

  interface InstalledScript extends ShownScript {
    token: string;
  }

  interface Problem {
    time: number;
    message: string;
    reason?: Reason;
  }

  interface ListedScript extends ShownScript {
    tasks: number;
    errors: Problem[];
    allowed: Allowed;
    /** Those that it asked for and was refused, newest first. */
    refusedHosts: string[];
    withheld: string[];
    hasConfig: boolean;
    hasEarlierSource: boolean;
    /** The names of the other scripts with its `@storageName`. */
    sharesWith: string[];
    /** The version that its origin had at the last look, if that is newer. It may be empty. */
    newerVersion?: string;
  }

  interface StoredSource {
    source: string;
    revision: string;
  }

  interface ShownValue {
    name: string;
    /** The start of its JSON text. Absent for a password. */
    value?: string;
  }

  interface ShownValues {
    total: number;
    rows: ShownValue[];
  }

  interface Written {
    /** The page's, since lines wait there to be sent together. */
    time: number;
    level: "debug" | "info" | "warn" | "error";
    message: string;
    fromGmLog: boolean;
  }

  interface ConfigEntry {
    key: string;
    field: ConfigField;
    /** Whether a value is stored, so that the default does not apply. */
    isSet: boolean;
    /** What the script reads. Absent for a password. */
    value?: string | boolean | number | (string | boolean | number)[];
  }

  interface Attached {
    version: string;
    protocol: number;
  }

  interface Visit {
    tabId: number;
    url: string;
    title: string;
    /** Of the page's own HTTP answer. Absent if none was needed, as for a place in the same page. */
    status?: number;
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

  interface Tab extends Visit {
    active: boolean;
    windowId: number;
    discarded: boolean;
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

  interface SavedFile {
    path: string;
    size: number;
  }

  interface TextFile extends SavedFile {
    content: string;
  }

  interface BinaryFile extends SavedFile {
    data: string;
    mimeType: string;
  }

  interface Entry {
    name: string;
    type: "file" | "directory";
    size: number;
  }

  interface Deletion {
    success: boolean;
  }

  interface RequestLimits {
    timeout: number;
    maxBytes: number;
    /** Only of a named host, as with `GM_cookie`. */
    showsCookies: boolean;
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
    /** In seconds, as browsers have it. */
    expirationDate?: number;
  }

  interface MenuInput {
    text?: string;
    hint?: string;
  }

  interface Command {
    id: string;
    name: string;
    title: string | null;
    input: MenuInput | null;
  }

  interface MenuEntry {
    scriptId: string;
    scriptName: string;
    scriptNames: Record<string, string>;
    context: string;
    id: string;
    name: string;
    title?: string;
    input?: MenuInput;
  }

  interface Destination {
    url?: string;
    dashboard?: boolean;
  }

  interface Model {
    name: string;
    base_url?: string;
    searxng_url?: string;
    max_tokens?: number;
    api?: "anthropic" | "openai" | "responses";
    key_env?: string;
    /** For a million tokens. */
    price_input?: number;
    price_output?: number;
    context_tokens?: number;
    /** Whether its server runs the API's own search. The API's row has the default. */
    server_search?: boolean;
    reasoning_effort?: "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";
    workspace_id?: string;
    /** Ask Ollama for its window at each run. `context_tokens` stands only if it does not say. */
    ask_window?: boolean;
  }

  interface Search {
    service: "searxng" | "tavily";
    url?: string;
    key_env?: string;
    /** For one search. */
    price?: number;
  }

  interface Channel {
    url?: string;
    folder?: string;
    /** Noted when the address goes into the keyring, so that a listing need not open that. */
    service?: string;
    failures?: boolean;
  }

  interface McpServer {
    command?: string[];
    url?: string;
    /** Only these are offered. By default, all are. */
    tools?: string[];
    /** The folder that the command starts in. By default, the user's home. */
    cwd?: string;
    env?: Record<string, string>;
    headers?: Record<string, string>;
    /** More variables of a command, or headers of an address, whose values are in the keyring. */
    secrets?: string[];
    /** The user has signed in, and the tokens are in the keyring. */
    oauth?: boolean;
  }

  interface StepSecret {
    host: string;
  }

  interface Settings {
    daily_token_limit: number;
    task_daily_token_limit: number;
    check_updates: boolean;
    max_parallel_runs: number;
    overdue_seconds: number;
    web_search_max_uses: number;
    workspace_quota_mb: number;
    allow_private_hosts: string[];
    default_model: string;
    models: Record<string, Model>;
    search: Search | null;
    daily_cost_limit: number | "none";
    monthly_cost_limit: number | "none";
    channels: Record<string, Channel>;
    mcp: Record<string, McpServer>;
    secrets: Record<string, StepSecret>;
  }

  interface SettingsState {
    path: string;
    settings: Settings;
    /** The file's mistake. Meanwhile `settings` are its last good contents. */
    error?: string;
  }

  interface Server {
    baseUrl?: string;
    api?: "anthropic" | "openai" | "responses";
    keyEnv?: string;
  }

  interface ModelEntry extends Server {
    id: string;
    name: string;
    searxngUrl?: string;
    maxTokens?: number;
    priceInput?: number;
    priceOutput?: number;
    contextTokens?: number;
    serverSearch?: boolean;
    reasoningEffort?: "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";
    workspaceId?: string;
    askWindow?: boolean;
  }

  interface Models {
    /** Empty once the default has been removed from under its tasks. */
    default: string;
    models: ModelEntry[];
  }

  interface Consequences {
    /** The tasks that use the id, by name or as the default. */
    tasks: number;
    /** Where its prompts go now. Absent if the id is new. */
    address?: string;
    /** Where they would go instead, if that is another server. */
    movesTo?: string;
    losesKey?: boolean;
    /** What the default would become, if this is it and is removed. Empty for none. */
    newDefault?: string;
  }

  interface Preset {
    id: string;
    title: string;
    api: "anthropic" | "openai" | "responses";
    baseUrl: string;
    /** A local server needs no key, and costs nothing. */
    isLocal?: boolean;
    maxTokens?: number;
    contextTokens?: number;
    askWindow?: boolean;
  }

  interface Trial {
    address: string;
    milliseconds: number;
    usage: Usage;
    /** What failed and how to mend it. Absent if the model did it all. */
    problem?: string;
    reason?: Reason;
    /** What had to be changed on the way. */
    notes?: (Reason | string)[];
  }

  interface SearchState {
    service?: "searxng" | "tavily";
    url?: string;
    keyEnv?: string;
    hasKey?: boolean;
  }

  interface KeyPlace {
    /** The only address that the key will be sent to. */
    address: string;
  }

  interface KeyStatus {
    source: "keyring" | "environment" | "none";
    model: string;
    address: string;
    needsKey: boolean;
    error?: string;
    reason?: Reason;
    /** What `key.set` and `key.remove` take to act on this model. Absent for Anthropic's shared key. */
    modelId?: string;
    /** The model has no key of its own, and uses the one that all of Anthropic's models share. */
    shared?: boolean;
    /** The variable that the key came from. */
    variable?: string;
    /** ANTHROPIC_BASE_URL sends the model to an address that gets no key from the keyring. */
    environmentOnly?: boolean;
  }

  interface SkillEntry {
    name: string;
    description: string;
    builtIn: boolean;
    /** The names of its scripts, and their digest. */
    tools?: string[];
    digest?: string;
    /** The settings that its scripts need and lack. */
    missing?: string[];
    /** Once its scripts are confirmed, the id that `script.config` and `script.configure` take. */
    scriptId?: string;
    header?: Header;
    hasConfig?: boolean;
    /** A userscript's tasks may run its scripts only after `script.allow`. */
    needsAllowing?: boolean;
  }

  interface SkillScript {
    name: string;
    description: string;
    file: string;
    source: string;
    parameters: Record<string, any>;
    grants: string[];
    connects: string[];
    requires: string[];
    seconds: number;
  }

  interface SkillReview {
    name: string;
    description: string;
    isUpdate: boolean;
    scripts: SkillScript[];
    warnings: string[];
    warningReasons: (Reason | string)[];
    /** With scripts: their digest, and what they may do, as for a userscript. */
    digest?: string;
    powers?: Review;
    /** They are the ones that the user confirmed before. */
    isConfirmed?: boolean;
  }

  interface AddedSkill {
    name: string;
    description: string;
    warnings: string[];
  }

  interface McpEntry {
    name: string;
    command?: string[];
    /** Without its path, which may be a secret. */
    origin?: string;
    tools?: string[];
    secrets?: string[];
  }

  interface McpTool {
    name: string;
    description: string;
    /** What a model calls it. Absent if the server's `tools` leaves it out. */
    offeredAs?: string;
  }

  interface ChannelEntry {
    name: string;
    failures: boolean;
    /** Messages that are not sent yet. */
    pending: number;
    service?: string;
    folder?: string;
    /** It came with an import, which carries no secret. */
    needsAddress?: boolean;
    /** Its address is kept in the settings file, and not in the keyring. */
    inFile?: boolean;
    /** Why the latest try of a pending message failed. */
    error?: string;
    reason?: Reason;
  }

  interface SavedScript {
    source: string;
    enabled: boolean;
    origin?: string;
    libraries?: Record<string, string>;
    allowed?: Allowed;
    /** Those of its grave grants and its `@storageName` that the user has confirmed. */
    confirmed?: string[];
    edited?: boolean;
    /** The text, with the user's edits, that an update replaced. */
    earlierSource?: string;
  }

  interface Edits {
    /** What the script's last `create` gave, for each option that has changed since. */
    asked?: Record<string, string>;
    /** The values that the user has replaced, beginning with the script's. */
    replaced?: Record<string, string[]>;
    /** An earlier release changed the task too, and kept no note of what it changed. */
    isPartial?: boolean;
  }

  interface SavedTask {
    task: Task;
    /** With these, the script's next `create` finds this task and makes no second one. */
    fingerprint?: string;
    askedBy?: string;
    superseded?: boolean;
    /** What `@every` counts from. */
    scheduleSetAt?: number;
    /** With these, the script's next update leaves the user's edits alone. */
    edits?: Edits;
    hasSuccessor?: boolean;
    /** The text that its watch last saw. */
    watched?: string;
    /** The clues of its watch's and its steps' targets. */
    learned?: Record<string, Record<string, Clues[]>>;
  }

  interface Secret {
    kind: "key" | "search" | "variable" | "channel" | "password" | "mcp" | "step" | "task" | "skillTask" | "values" | "locked";
    name: string;
    /** The script of a password or a task, or the table that names a variable. */
    owner?: string;
  }

  interface SavedValue {
    scriptId: string;
    name: string;
    /** As JSON text. */
    value: string;
  }

  interface FolderFile {
    path: string;
    data: string;
    /** At most one of these three says whose it is. With none, it is in the folder “user”. */
    scriptId?: string;
    taskId?: string;
    folder?: string;
  }

  interface SavedSkill {
    files: Record<string, string>;
  }

  interface SavedSeries {
    taskId: string;
    name: string;
    samples: [number, number][];
    text?: string;
  }

  interface Archive {
    format: number;
    scripts: SavedScript[];
    tasks: SavedTask[];
    /** Under the file's own keys. */
    settings?: Record<string, any>;
    secrets?: Secret[];
    values?: SavedValue[];
    files?: FolderFile[];
    skills?: SavedSkill[];
    series?: SavedSeries[];
  }

  interface BackupScript {
    header: Header;
    enabled: boolean;
    values: number;
    /** Those of its libraries and resources that the backup lacks. */
    downloads: string[];
    exposure: Exposure | null;
  }

  interface LeftOut {
    name: string;
    why: Reason | string;
  }

  interface BackupReview {
    scripts?: BackupScript[];
    /** Each as its name and its address. */
    models?: [string, string][];
    servers?: [string, string][];
    tasks?: Task[];
    leftOut?: LeftOut[];
  }

  interface Imported {
    scripts: number;
    tasks: number;
    alreadyHere: number;
    settings?: number;
    values?: number;
    files?: number;
    skills?: number;
    /** What must be entered again, and how. */
    secrets?: string[];
    warnings?: string[];
  }

  interface Hello {
    protocol: number;
    version: string;
    pid: number;
    build: string;
    persistent: boolean;
  }

  interface Changed {
  }

  interface WriteClipboard {
    text: string;
  }

  interface ListCookies {
    url?: string;
    domain?: string;
    name?: string;
    path?: string;
  }

  interface RemoveCookie {
    url: string;
    name: string;
  }

  interface SetCookie {
    url: string;
    name: string;
    value: string;
    domain?: string;
    path?: string;
    secure?: boolean;
    httpOnly?: boolean;
    sameSite?: "no_restriction" | "lax" | "strict" | "unspecified";
    expirationDate?: number;
  }

  interface ValueChanged {
    context: string | null;
    name: string;
    value: string | null;
  }

  interface CloseNotice {
    scriptId: string;
    id: string;
  }

  interface Notice {
    title: string;
    /** It is stored and sent as English, with its code in `reason`. */
    message: Reason | string;
    taskId?: string;
    runId?: string;
    scriptId?: string;
    reason?: Reason;
    titleReason?: Reason;
    /** The rest are a script's own, from `GM_notification`. */
    id?: string;
    image?: string;
    timeout?: number;
    silent?: boolean;
  }

  interface Chunk {
    type: "content_delta" | "thinking_delta" | "tool_call";
    content?: string;
    toolCall?: ChatCall;
  }

  interface ReplyPiece {
    turnId: string;
    chunk: Chunk;
  }

  interface ChatChunk {
    name: "chatChunk";
    turnId: string;
    chunk: Chunk;
  }

  interface MenuClicked {
    name: "menuClicked";
    id: string;
    text?: string;
  }

  interface OpenedTabClosed {
    name: "tabClosed";
    tabId: number;
  }

  interface NotificationEnded {
    name: "notificationEnded";
    id: string;
    clicked: boolean;
    byUser: boolean;
  }

  interface ValuesChanged {
    name: "valuesChanged";
    /** Null for one that was deleted. */
    values: Record<string, string | null>;
  }

  interface PageEvent {
    context: string | null;
    event: ChatChunk | MenuClicked | OpenedTabClosed | NotificationEnded | ValuesChanged;
  }

  interface KeepScripts {
    ids: string[];
  }

  interface Injection {
    script: Script;
    token: string;
    code: string;
    crontabTaskId: string | null;
    /** The `GM_*` functions that its grants give. */
    functions: string[];
    readsValues: boolean;
    /** The metadata block, as it was written. */
    header: string;
    /** How many lines the author's file has. They are the first of `code`. */
    lines: number;
    /** How many lines each of its `requires` has. They follow the file's, after one more. */
    libraryLines: number[];
    /** Of a skill script: the call that it waits for. */
    callId: string | null;
    /** As data URLs, by name. */
    resources: Record<string, string>;
    version: string;
  }

  interface PutScript {
    injection: Injection;
  }

  interface SkillFrames {
    injections: Injection[];
  }

  interface KeyPress {
    key: string;
    ctrlKey?: boolean;
    metaKey?: boolean;
    shiftKey?: boolean;
    altKey?: boolean;
  }

  interface Action {
    kind: "click" | "doubleClick" | "hover" | "fill" | "press" | "download";
    value?: string;
    key?: KeyPress;
    /** Say yes if the page asks. */
    confirm?: boolean;
    /** The value is a secret, which only a field of this host may get. */
    secretHost?: string;
  }

  interface Spot {
    element: number;
    row: number;
  }

  interface ActInTab {
    tabId: number;
    action: Action;
    /** At most one of these. With none, it is what was last clicked or filled. */
    selector?: string;
    /** One that `tab.read` gave out. */
    reference?: string;
    spot?: Spot;
    frameId?: number;
  }

  interface Effects {
    navigated: boolean;
    url: string;
    inWorkTab: boolean;
    /** The address of a link that asks for a new tab. The browser has not followed it. */
    opens?: string;
    /** A tab that the page itself opened. */
    popup?: NewTab;
    /** The kind and label of the control that a reference named. */
    control?: string;
    /** The address of a link that asks for its file to be saved. The browser has not followed it. */
    fileUrl?: string;
    /** It was a plain link, and no script of the page took the click over. */
    followedLink?: boolean;
    /** Why the page that it led to did not load. */
    loadFailure?: string;
  }

  interface MeasureBoxes {
    tabId: number;
    selectors: (string | null)[];
  }

  interface CalmTab {
    tabId: number;
    /** A request that has been open for longer is not waited for. */
    timeout: number;
  }

  interface FailedRequest {
    url: string;
    /** 0 if no answer came. */
    status: number;
  }

  interface Load {
    /** Of those for data, each address whose last answer was a refusal or a fault. */
    failures?: FailedRequest[];
    /** The browser sent a cookie or a token of the user's. */
    isPersonal?: boolean;
    /** The address of what came, if that was no page but a feed, a PDF or the like. */
    fileUrl?: string;
  }

  interface CloseTab {
    tabId: number;
  }

  interface ExecuteInTab {
    tabId: number;
    code: string;
    world: "ISOLATED" | "MAIN";
    /** Each caller's isolated code has a world of its own. */
    worldId: string;
  }

  interface ListFrames {
    tabId: number;
  }

  interface Frame {
    id: number;
    url: string;
  }

  interface ListTabs {
  }

  interface MonitorTab {
    tabId: number;
    action: "start" | "peek" | "stop";
  }

  interface NavigateTab {
    tabId: number;
    url: string;
    waitUntil: boolean;
    timeout: number;
    /** So that a later `settle` can wait for them. */
    followRequests: boolean;
    /** Load again what the tab shows, past the cache. */
    afresh: boolean;
    /** An error status with no page, for which the browser shows its own, is an answer too. */
    anyStatus?: boolean;
  }

  interface OpenTab {
    hosts: string[] | null;
    /** Its pages get their animation frames and timers on time, although it is hidden. */
    isDrawn?: boolean;
  }

  interface ReadShown {
    tabId: number;
    selector: string;
    find: string[];
    maxLength: number;
    /** With this, each control gets a reference, numbered from here on. */
    nextReference: number | null;
    frameId?: number;
    /** That of a control, whose number is then among the `matches`. */
    reference?: string;
  }

  interface ReadFile {
    url: string;
    timeout: number;
    anyAnswer?: boolean;
  }

  interface RawFile {
    url: string;
    contentType: string;
    body: string;
  }

  interface Download extends RawFile {
    status: number;
    /** The name that the link proposes, and the answer's Content-Disposition. */
    name?: string;
    disposition?: string;
    /** The file is yet to be fetched from there. */
    location?: string;
  }

  interface ReadSource {
    tabId: number;
    selector: string;
    removeTags: string[];
    maxLength: number;
  }

  interface CaptureTab {
    tabId: number;
    selector: string | null;
    fullPage: boolean;
    quality: number;
  }

  interface ScrollTab {
    tabId: number;
    direction: "up" | "down" | "top" | "bottom";
    selector: string | null;
  }

  interface SettleTab {
    tabId: number;
    selector: string;
    /** Parts that need not hold still. */
    ignore: string[];
    timeout: number;
  }

  interface ShowTab {
    url: string;
    active: boolean;
    pinned: boolean;
    /** The tab to open it beside. */
    after?: number;
  }

  interface TakeDownload {
    tabId: number;
    frameId: number;
    timeout: number;
  }

  interface WaitInTab {
    tabId: number;
    selector: string;
    timeout: number;
  }

  interface GiveResult {
    context?: string;
    listenerIds: number[];
    run: Run;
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

  interface Fire {
    /** Absent for the listeners of the connection itself. */
    context?: string;
    listenerIds: number[];
    trigger: Trigger;
    /** How long a callback of this task that has not settled keeps the page from starting another. */
    overlapMs: number;
  }

  interface CallTool {
    context?: string;
    /** One of the two: a task's tool, or one that the page lent to a turn of a conversation. */
    taskId?: string;
    turnId?: string;
    name: string;
    arguments: Record<string, any>;
  }

  interface Methods {
    "task.create": { params: Record<string, any>; result: CheckedTask };
    "task.list": { params: Record<string, never>; result: Task[] };
    "task.get": { params: { id: string }; result: Task | null };
    "task.update": { params: { id: string; changes: Record<string, any>; seen?: number | null }; result: CheckedTask };
    "task.remove": { params: { id: string }; result: boolean };
    "task.runNow": { params: { id: string; input?: string | null }; result: null };
    "task.run": { params: { id: string; input?: string | null }; result: Run };
    "task.listRuns": { params: { id: string; limit?: number | null }; result: Run[] };
    "task.addListener": { params: { id: string }; result: number };
    "task.addResultListener": { params: { id: string }; result: number };
    "task.serveTools": { params: { id: string }; result: number };
    "task.exposure": { params: { options: Powers }; result: Exposure | null };
    "task.removeListener": { params: { listenerId: number }; result: null };
    "task.draft": { params: { text: string }; result: TaskDraft };
    "assistant.begin": { params: { name: string }; result: null };
    "task.cancel": { params: { id: string }; result: boolean };
    "task.resolve": { params: { reference: string }; result: Task };
    "task.table": { params: { search?: string; offset?: number; limit?: number; language?: string; group?: "all" | "failing" | "waiting" | "paused"; taskId?: string | null; scriptId?: string | null; abridge?: boolean }; result: Table };
    "task.names": { params: { limit: number; also?: string | null }; result: [string, string][] };
    "task.dismiss": { params: { id: string }; result: null };
    "task.summary": { params: Record<string, never>; result: Summary };
    "task.series": { params: { id: string; since?: number }; result: Record<string, [number, number][]> };
    "task.trends": { params: { id: string; since?: number }; result: Trend[] };
    "task.seriesCsv": { params: { id: string; since?: number }; result: string };
    "run.list": { params: { since?: number | null; before?: number | null; taskId?: string | null; search?: string; news?: boolean; unread?: boolean; status?: "waiting" | "running" | "success" | "error" | "skipped" | "missed" | null; limit?: number; olderThan?: string | null }; result: ListedRun[] };
    "run.markRead": { params: { ids?: string[] | null }; result: null };
    "run.feed": { params: { taskId?: string | null; search?: string; unread?: boolean; limit?: number; unfolded?: string[] }; result: Feed };
    "run.render": { params: { texts: string[] }; result: string[] };
    "run.get": { params: { id: string }; result: RunDetail };
    "run.toSteps": { params: { id: string }; result: Draft };
    "run.ask": { params: { id: string; question: string; turnId?: string | null; messages?: ChatMessage[]; html?: boolean }; result: RunReply };
    "conversation.create": { params: { id?: string | null; system?: string | null; model?: string | null; maxIterations?: number | null; skills?: string[] | "auto" | null; ephemeral?: boolean; messages?: ChatMessage[] | null }; result: Conversation };
    "conversation.get": { params: { id: string }; result: Conversation | null };
    "conversation.chat": { params: { turnId: string; id: string; text: string; tools?: OwnTool[]; stream?: boolean; held?: Setup | null }; result: TurnResult };
    "conversation.stop": { params: { turnId: string }; result: null };
    "conversation.messages": { params: { id: string; scriptId?: string | null }; result: ChatMessage[] };
    "conversation.clear": { params: { id: string }; result: null };
    "conversation.list": { params: { scriptId: string }; result: ListedConversation[] };
    "conversation.remove": { params: { scriptId: string; id: string }; result: boolean };
    "model.offered": { params: Record<string, never>; result: Offer };
    "watch.preview": { params: { watch: Watch }; result: Preview };
    "watch.suggest": { params: { watch: Watch }; result: Suggestion };
    "watch.describe": { params: { page: ShownHtml; part: number; ignored?: number[]; readAs?: "text" | "number" | "items" | null }; result: Proposal };
    "watch.doubt": { params: { id: string }; result: Doubt | null };
    "watch.mend": { params: { id: string; target?: Target | null }; result: Task };
    "record.describe": { params: { page: ShownHtml; element: number; isInFrame?: boolean }; result: Control };
    "record.compose": { params: { gestures: Gesture[]; visited: string[]; before?: ShownHtml | null; after?: ShownHtml | null }; result: Draft };
    "steps.try": { params: { tabId: number; options: Record<string, any> }; result: StepsTrial };
    "steps.mend": { params: { id: string; step: number[]; target: Target }; result: Task };
    "secret.set": { params: { name: string; host: string; value: string }; result: SecretEntry };
    "secret.list": { params: Record<string, never>; result: SecretEntry[] };
    "secret.remove": { params: { name: string }; result: boolean };
    "watch.change": { params: { id: string }; result: ShownChange | null };
    "usage.list": { params: { days?: number; taskId?: string | null }; result: UsageReport };
    "usage.csv": { params: { days?: number; taskId?: string | null }; result: string };
    "usage.estimate": { params: { crontab: string; timezone?: string | null; taskId?: string | null; modelId?: string | null; until?: number | null }; result: Month };
    "changes.watch": { params: Record<string, never>; result: null };
    "engine.status": { params: Record<string, never>; result: EngineStatus };
    "cron.next": { params: { crontab: string; timezone?: string | null; after?: number | null; count?: number; mode?: "internal" | "event" | "notice" | null }; result: number[] };
    "cron.describe": { params: { crontab: string; language?: string }; result: string };
    "script.review": { params: { source?: string | null; origin?: string | null; id?: string | null; replaces?: string | null; linked?: boolean }; result: Review };
    "script.install": { params: { source: string; origin?: string | null; edited?: boolean }; result: InstalledScript };
    "script.list": { params: Record<string, never>; result: ListedScript[] };
    "script.checkUpdates": { params: Record<string, never>; result: Record<string, string> };
    "script.setEnabled": { params: { id: string; enabled: boolean }; result: null };
    "script.remove": { params: { id: string }; result: boolean };
    "script.call": { params: { token: string; method: string; context?: string; params?: any; revision?: string | null }; result: any };
    "script.report": { params: { message: string; inRun?: boolean }; result: null };
    "script.warn": { params: { message: string }; result: null };
    "script.isOurs": { params: { url: string; loaded?: boolean }; result: boolean };
    "script.source": { params: { id: string }; result: StoredSource };
    "script.earlierSource": { params: { id: string }; result: string };
    "script.values": { params: { id: string; offset?: number }; result: ShownValues };
    "script.deleteValue": { params: { id: string; name: string }; result: null };
    "script.dismissErrors": { params: { id: string; message?: string | null }; result: null };
    "script.log": { params: { id: string; after?: number; limit?: number }; result: LogLine[] };
    "script.writeLog": { params: { lines: Written[]; dropped?: number }; result: null };
    "script.allow": { params: { id: string; hosts?: string[]; mcp?: string[]; skills?: string[]; acts?: boolean }; result: Allowed };
    "script.disallow": { params: { id: string; hosts?: string[]; mcp?: string[]; skills?: string[]; acts?: boolean }; result: Allowed };
    "script.config": { params: { id: string }; result: ConfigEntry[] };
    "script.configure": { params: { id: string; changes: Record<string, string | boolean | number | (string | boolean | number)[] | null> }; result: ConfigEntry[] };
    "script.stuck": { params: { id?: string | null; revision?: string | null }; result: null };
    "browser.attach": { params: { browser?: "chromium" | "firefox" | null; protocol?: number }; result: Attached };
    "browser.state": { params: { userScriptsAllowed: boolean }; result: null };
    "context.open": { params: { context: string; token: string; background?: boolean; url?: string | null; tabId?: number | null; documentId?: string | null }; result: null };
    "context.close": { params: { context: string }; result: null };
    "tab.closed": { params: { tabId: number }; result: null };
    "dom.navigate": { params: { url: string; waitUntil?: boolean; timeout?: number; tabId?: number | null }; result: Visit };
    "dom.readPage": { params: { selector?: string | null; maxLength?: number; removeTags?: string[]; tabId?: number | null }; result: PageHtml };
    "dom.waitFor": { params: { selector: string; timeout?: number; tabId?: number | null }; result: Sighting };
    "dom.listTabs": { params: Record<string, never>; result: Tab[] };
    "dom.click": { params: { selector: string; trusted?: boolean; tabId?: number | null }; result: ActionResult };
    "dom.fill": { params: { selector: string; trusted?: boolean; tabId?: number | null; value: string }; result: ActionResult };
    "dom.scroll": { params: { direction: "up" | "down" | "top" | "bottom"; selector?: string | null; tabId?: number | null }; result: ScrollPosition };
    "dom.executeScript": { params: { code: string; world?: "ISOLATED" | "MAIN"; tabId?: number | null }; result: any };
    "dom.monitor": { params: { action: "start" | "peek" | "stop"; tabId?: number | null }; result: any };
    "dom.screenshot": { params: { selector?: string | null; fullPage?: boolean; quality?: number; saveTo?: string | null; tabId?: number | null }; result: Screenshot };
    "opfs.write": { params: { path: string; content: string; format?: "text" | null; scriptId?: string | null; taskId?: string | null }; result: SavedFile };
    "opfs.read": { params: { path: string; format?: "text" | "blob"; scriptId?: string | null; taskId?: string | null }; result: TextFile | BinaryFile };
    "opfs.list": { params: { path?: string; scriptId?: string | null; taskId?: string | null }; result: Entry[] };
    "opfs.delete": { params: { path: string; scriptId?: string | null; taskId?: string | null }; result: Deletion };
    "gm.values": { params: Record<string, never>; result: Record<string, string> };
    "gm.setValue": { params: { name: string; value: string }; result: null };
    "gm.setValues": { params: { values: Record<string, string | null> }; result: null };
    "gm.deleteValue": { params: { name: string }; result: null };
    "gm.deleteValues": { params: { names: string[] }; result: null };
    "gm.notify": { params: { message: string; title?: string | null; id?: string | null; image?: string | null; url?: string | null; timeout?: number | null; silent?: boolean; hearsClick?: boolean }; result: null };
    "gm.closeNotification": { params: { id: string }; result: null };
    "gm.approveRequest": { params: { url: string; timeout?: number; redirect?: "follow" | "error" | "manual" }; result: RequestLimits };
    "gm.approveConfig": { params: Record<string, never>; result: string };
    "gm.openWindow": { params: { url: string; active?: boolean; insert?: boolean; pinned?: boolean }; result: number };
    "gm.cookie": { params: { action: "list" | "set" | "delete"; url?: string | null; domain?: string | null; name?: string | null; value?: string | null; path?: string | null; secure?: boolean | null; httpOnly?: boolean | null; hostOnly?: boolean | null; sameSite?: "no_restriction" | "lax" | "strict" | "unspecified" | null; expirationDate?: number | null }; result: Cookie[] };
    "gm.openTab": { params: { url: string; active?: boolean; insert?: boolean; pinned?: boolean }; result: number };
    "gm.closeTab": { params: { tabId: number }; result: null };
    "gm.setClipboard": { params: { text: string }; result: null };
    "gm.setMenu": { params: { commands: Command[] }; result: null };
    "menu.list": { params: { tabId?: number | null }; result: MenuEntry[] };
    "menu.click": { params: { scriptId: string; context: string; id: string; text?: string | null }; result: null };
    "notice.ended": { params: { id: string; scriptId: string; clicked?: boolean; byUser?: boolean }; result: Destination };
    "settings.get": { params: Record<string, never>; result: SettingsState };
    "settings.set": { params: { changes: Record<string, any> }; result: SettingsState };
    "model.list": { params: Record<string, never>; result: Models };
    "model.add": { params: { baseUrl?: string | null; api?: "anthropic" | "openai" | "responses" | null; keyEnv?: string | null; id: string; name: string; searxngUrl?: string | null; maxTokens?: number | null; priceInput?: number | null; priceOutput?: number | null; contextTokens?: number | null; serverSearch?: boolean | null; reasoningEffort?: "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max" | null; workspaceId?: string | null; askWindow?: boolean | null; key?: string | null }; result: null };
    "model.remove": { params: { id: string }; result: boolean };
    "model.setDefault": { params: { id: string }; result: null };
    "model.review": { params: { id: string; model?: ModelEntry | null }; result: Consequences };
    "model.apis": { params: Record<string, never>; result: Record<string, string> };
    "model.presets": { params: Record<string, never>; result: Preset[] };
    "model.available": { params: { baseUrl?: string | null; api?: "anthropic" | "openai" | "responses" | null; keyEnv?: string | null; id?: string | null; key?: string | null }; result: string[] };
    "model.test": { params: { modelId?: string | null }; result: Trial };
    "search.get": { params: Record<string, never>; result: SearchState };
    "search.set": { params: { service?: "searxng" | "tavily" | null; url?: string | null; keyEnv?: string | null; key?: string | null }; result: null };
    "key.set": { params: { key: string; modelId?: string | null }; result: KeyPlace };
    "key.remove": { params: { modelId?: string | null }; result: boolean };
    "key.status": { params: { modelId?: string | null }; result: KeyStatus };
    "skill.list": { params: Record<string, never>; result: SkillEntry[] };
    "skill.review": { params: { path?: string | null; url?: string | null; zip?: string | null; files?: Record<string, string> | null; installed?: string | null }; result: SkillReview };
    "skill.add": { params: { confirmed?: string | null; path?: string | null; url?: string | null; zip?: string | null; files?: Record<string, string> | null; installed?: string | null }; result: AddedSkill };
    "skill.remove": { params: { name: string }; result: boolean };
    "skill.ready": { params: { id: string }; result: null };
    "mcp.list": { params: Record<string, never>; result: McpEntry[] };
    "mcp.test": { params: { name: string }; result: McpTool[] };
    "mcp.remove": { params: { name: string }; result: boolean };
    "channel.list": { params: Record<string, never>; result: ChannelEntry[] };
    "channel.add": { params: { name: string; url?: string | null; folder?: string | null; failures?: boolean | null; inFile?: boolean | null }; result: ChannelEntry };
    "channel.test": { params: { name: string }; result: null };
    "channel.tasks": { params: { name: string }; result: string[] };
    "channel.remove": { params: { name: string }; result: boolean };
    "data.export": { params: { all?: boolean }; result: Archive };
    "data.review": { params: { path?: string | null; zip?: string | null }; result: BackupReview };
    "data.import": { params: { path?: string | null; zip?: string | null; format?: any; scripts?: any; tasks?: any; settings?: any; secrets?: any; values?: any; files?: any; skills?: any; series?: any }; result: Imported };
    "hello": { params: Record<string, never>; result: Hello };
  }

  interface Requests {
    "changed": { params: Changed; result: null };
    "clipboard.write": { params: WriteClipboard; result: null };
    "cookie.list": { params: ListCookies; result: Cookie[] };
    "cookie.remove": { params: RemoveCookie; result: null };
    "cookie.set": { params: SetCookie; result: null };
    "gm.valueChanged": { params: ValueChanged; result: null };
    "notice.close": { params: CloseNotice; result: null };
    "notice.show": { params: Notice; result: null };
    "run.reply": { params: ReplyPiece; result: null };
    "script.event": { params: PageEvent; result: null };
    "scripts.keep": { params: KeepScripts; result: null };
    "scripts.put": { params: PutScript; result: null };
    "skill.frames": { params: SkillFrames; result: null };
    "tab.act": { params: ActInTab; result: Effects };
    "tab.boxes": { params: MeasureBoxes; result: (Box | null)[] };
    "tab.calm": { params: CalmTab; result: Load };
    "tab.close": { params: CloseTab; result: null };
    "tab.execute": { params: ExecuteInTab; result: any };
    "tab.frames": { params: ListFrames; result: Frame[] };
    "tab.list": { params: ListTabs; result: Tab[] };
    "tab.monitor": { params: MonitorTab; result: any };
    "tab.navigate": { params: NavigateTab; result: Visit };
    "tab.open": { params: OpenTab; result: number };
    "tab.read": { params: ReadShown; result: ShownHtml };
    "tab.readFile": { params: ReadFile; result: Download | null };
    "tab.readSource": { params: ReadSource; result: ShownHtml };
    "tab.screenshot": { params: CaptureTab; result: string };
    "tab.scroll": { params: ScrollTab; result: ScrollPosition };
    "tab.settle": { params: SettleTab; result: Load };
    "tab.show": { params: ShowTab; result: number };
    "tab.takeDownload": { params: TakeDownload; result: Download };
    "tab.waitFor": { params: WaitInTab; result: Sighting };
    "task.result": { params: GiveResult; result: null };
    "task.trigger": { params: Fire; result: any };
    "tool.call": { params: CallTool; result: any };
  }
}
