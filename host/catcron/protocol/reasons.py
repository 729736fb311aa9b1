"""Why something happened: a code with parameters, beside its English.

Logic compares codes. The dashboard and the command line word a reason in their own ways.
"""

import enum
import re
from collections.abc import Callable, Iterable
from typing import TypeAlias, TypeGuard, cast

import msgspec

from catcron.protocol.errors import CatcronError, Code, clip

_PARAMETER = re.compile(r"{(\w+):?(.*?)}")
_FIELD_FIRST = re.compile(r"([a-z][\w.\[\]]{0,80}): (.*)", re.DOTALL)


class Reason(msgspec.Struct, omit_defaults=True, frozen=True):
    code: str
    # In English.
    text: str
    params: "dict[str, Reason | str]" = {}

    def __str__(self) -> str:
        return self.text


# A reason, or text that has no code and is never translated, such as a script's own error.
Words: TypeAlias = Reason | str


def words_of(error: BaseException) -> Words:
    """Use this to pass a failure on, since `str` drops its code."""
    if error.args and isinstance(error.args[0], Reason):
        return error.args[0]
    refusal = isinstance(error, CatcronError) and _FIELD_FIRST.fullmatch(str(error))
    return Why.field(*refusal.groups()) if refusal else str(error)


def reason_in(words: Words | None) -> Reason | None:
    return words if isinstance(words, Reason) else None


def text_and_reason(words: Words | None) -> tuple[str | None, Reason | None]:
    """For a field that programs read as English, and the one beside it."""
    return None if words is None else str(words), reason_in(words)


def texts(reasons: Iterable[Words]) -> list[str]:
    return [str(each) for each in reasons]


def map_text(words: Words, change: Callable[[str], str]) -> Words:
    """Change its text and each parameter, as to hide a password."""
    if isinstance(words, str):
        return change(words)
    params = {name: map_text(value, change) for name, value in words.params.items()}
    return Reason(words.code, change(words.text), params)


def clip_words(words: Words, length: int) -> Words:
    return map_text(words, lambda text: clip(text, length))


@enum.unique
class Why(enum.Enum):
    """Each row is a reason's code and its English, after the error's code if it is raised.

    Reasons are stored, so a released row keeps its name and its parameters.
    """

    def __init__(self, *row: str) -> None:
        self.error_code = cast(Code, row[0] if row[1:] else "internal")
        self.template = row[-1]

    def __call__(self, *values: object) -> Reason:
        """The values are in the sentence's order. A “{quoted}” one is clipped, but “{it:s}” not."""
        params: dict[str, Words] = {}
        for (name, spec), value in zip(_PARAMETER.findall(self.template), values, strict=True):
            value = words_of(value) if isinstance(value, BaseException) else value
            words = value if isinstance(value, Reason) else format(value, spec)
            params[name] = clip(str(words)) if f"“{{{name}}}”" in self.template else words
        text = _PARAMETER.sub(lambda found: str(params[found[1]]), self.template)
        return Reason(self.name, text, params)

    def error(self, *values: object, at: str | None = None) -> CatcronError:
        """`at` is the field at fault."""
        return CatcronError(self.error_code, Why.field(at, self(*values)) if at else self(*values))

    def matches(self, words: Words | None) -> TypeGuard[Reason]:
        return isinstance(words, Reason) and words.code == self.name

    # One row to a line, however long, so that a search finds each sentence.
    # fmt: off
    field = "{field}: {cause}"

    # How a run ended, or why it never started
    cancelled = "cancelled"
    tooLate = "the slot was over 60 s late, and catchUp is off"
    interrupted = "interrupted: the engine stopped during the run"
    timedOut = "timed out after {seconds:g} s (timeoutSeconds)"
    listenerTimedOut = "timed out after {seconds:g} s (timeoutSeconds): if the script returns a promise, it must resolve or reject it"
    taskScriptDisabled = "conflict", "the task's script is disabled"
    gaveWay = "it gave way to the next slot"
    previousRunGoing = "the previous run was still going"
    otherInputWaiting = "a run with other input was waiting"
    taskPaused = "the task was paused"
    taskRemoved = "the task was removed"
    scriptWasDisabled = "the script was disabled"
    pageClosedInRun = "the page or its connection closed during the run"
    callbackStillGoing = "the callback of an earlier run was still going in the page"

    # Notifications, and why a task was paused
    done = "Done."
    workingAgain = "Working again."
    workingAgainWith = "Working again.\n\n{result}"
    failed = "Failed: {cause}"
    overdue = "Overdue: its run is waiting for the browser, or for a page where its script listens."
    manyNotifications = "{count:,} notifications"
    skippedForNow = "Runs are skipped for now: {cause}"
    pausedAfterFailures = "Paused after {count} failures in a row. The last: {cause}"
    pausedButWorks = "It was paused after failures. Its last run worked, so it can be resumed."
    superseded = "Paused because a newer version of the script made another task of this name."
    lostTaskGrant = "Paused because the script no longer has // @grant CAT.agent.task."
    lostCrontab = "Paused because the script no longer has a @crontab."
    earlierVersionPaused = "The script changed this task, so its earlier version was paused."
    editsUndone = "The script changed an option that you had changed too. Its value now holds."

    # Budgets
    taskTokenLimit = "the task has reached its limit of {limit:,} tokens a day (dailyTokenLimit)"
    chatTokenLimit = "the script's conversations have reached the limit of {limit:,} tokens a day (task_daily_token_limit in the settings)"
    dailyTokenLimit = "all tasks together have reached the limit of {limit:,} tokens a day (daily_token_limit in the settings)"
    dailyCostLimit = "all tasks together have reached the limit of ${dollars:g} a day (daily_cost_limit in the settings)"
    monthlyCostLimit = "all tasks together have reached the limit of ${dollars:g} a month (monthly_cost_limit in the settings)"
    priceUnknown = "This model's price is unknown, so the limits in dollars do not count it. Set its price_input and price_output."

    # Watches
    unchanged = "the watched page is unchanged"
    firstRead = "the first read of the watched page only sets the baseline"
    loginMissingOrMoved = "the login is missing, or the page has moved: {cause}"
    loginMissing = "unauthorized", "the login is missing: {address} asks to sign in; {cure}"
    signInAgain = "sign in again in the browser"
    useBrowserLogin = "set `browser` to use your login"
    botWall = "forbidden", "{address} shows a check for robots (a bot wall); {cure}"
    openItOnce = "open it once yourself"
    readInBrowser = "set `browser` to read it as you do"
    setDelay = "set `delaySeconds`"
    mayNeedJavaScript = "it may need JavaScript, so set `browser`"
    noText = "notFound", "the page has no text; {cure}"
    tooLittleText = "notFound", "the page says only “{text:s}”; {cure}"
    noMatch = "notFound", "“{selector}” matches nothing"
    noMatchSignIn = "notFound", "“{selector}” matches nothing, and the page has a sign-in form: the login may be missing"
    noMatchFetched = "notFound", "“{selector}” matches nothing; if the part needs a login or JavaScript, set `browser`"
    ignoresAll = "invalidParams", "“{selector}” covers all that is watched"
    notCss = "invalidParams", "“{selector}” is not CSS"
    pageTooLong = "limitExceeded", "the page is too long (over {limit:,} characters of text, or 10 MB of HTML in the browser): give a selector"
    noLongerFeed = "notFound", "the address no longer gives a feed"
    firstReadEmpty = "the first read of the watched page only sets the baseline, which is empty (if JavaScript fills it, set `browser`)"
    watchNeedsGrant = "forbidden", "to watch in the browser, a script needs // @grant CAT.agent.dom and // @connect {host}"
    conditionNotMet = "the watched part is now “{text}”, which does not meet the condition"
    emptyReply = "network", "{address} answered with nothing at all"
    dataFailed = "the page could not get its data: {cause}"
    didNotAnswer = "{address} did not answer"
    foreignFrame = "invalidParams", "that part is a frame, which shows another page: watch {address} itself"
    noNumber = "notFound", "there is no current price or number in “{text}”"
    severalNumbers = "conflict", "“{text}” has several numbers: pick the one that you mean"
    unclearNumber = "conflict", "“{text}” may be a fraction or thousands, and the page does not say which"
    notJson = "parseError", "{address} did not answer with JSON, which `path` needs"
    noPathMatch = "notFound", "“{path}” matches nothing in the reply"
    unreadablePdf = "parseError", "{address} is a PDF that cannot be read: {detail}"
    pdfWithoutText = "notFound", "{address} is a PDF with no text, such as a scan"
    onePartOnly = "invalidParams", "give only one of selector, target and path"
    noCondition = "invalidParams", "give below, above, changePercent, contains or lacks"
    needsNumber = "invalidParams", "below, above and changePercent need the part to be read as a number"
    neverHolds = "invalidParams", "no number is below {below:g} and above {above:g}"
    notJsonPath = "invalidParams", "“{path}” is not JSONPath, which starts with $, as in $.offers[0].price"
    nowFollows = "The watch now follows what was picked wherever it moves, and no longer positions on the page."

    # Targets
    oneWayToName = "give exactly one of selector, pick, name and clues"
    needsName = "role and within need name"
    thingLost = "notFound", "“{title}” was not found for certain, so nothing was used in its place"
    thingLostSignIn = "notFound", "“{title}” was not found, and the page has a sign-in form: the login may be missing"
    onlyByPosition = "conflict", "“{selector}” is hidden, or only its position tells it from the things around it: use it as a selector"
    cannotBeNamed = "conflict", "nothing tells that part from the things around it: pick a wider one"
    positionInDoubt = "conflict", "“{selector}” is a position, and something else seems to have moved into it"

    # Steps
    stepFailed = "step {number} ({kind}): {cause}"
    giveEither = "give one of {first} and {second}"
    tooManySteps = "limitExceeded", "there may be {limit} steps at most"
    openFirst = "invalidParams", "the first step must open a page"
    unknownKey = "invalidParams", "“{key}” is no key: give one such as Enter, Tab, Escape or Ctrl+K"
    nameTaken = "invalidParams", "“{name}” already stands for something else"
    unknownPlaceholder = "invalidParams", "“{name}” is not input, today or the name of an earlier read"
    loginInAddress = "invalidParams", "it may not hold a user name or password"
    scriptNamesSecret = "forbidden", "a script's task cannot name a secret"
    stepNotTaken = "invalidParams", "catcron has no step like “{kind}”, and runs no code"
    noUsableSelector = "invalidParams", "it has neither CSS nor an ARIA name"
    nothingFor = "notFound", "this run has nothing for “{name}”"
    textMissing = "the page does not say “{text}”"
    stillThere = "“{title}” is still there"
    severalMatch = "“{title}” fits several things, and a step uses only one"
    notAFile = "conflict", "it led to the page {address}, and not to a file"
    answeredBadly = "conflict", "{address} answered HTTP {status}"
    notAnswered = "conflict", "{address} did not answer"
    editNotRecorded = "your edit of “{title}”, since a step would replace all that is in it, with plain text"
    nothingRecorded = "invalidParams", "nothing was recorded yet"
    asksForCode = "{address} asks for a code, which only you can give: sign in once yourself"
    noSuchSecret = "notFound", "there is no secret “{name}”: run `catcron secret set NAME --host HOST`"

    # Requests
    noTimeToRetry = "{cause} (no time to try again within timeoutSeconds)"
    didNotArrive = "timeout", "{address} did not arrive in {seconds:.0f} s"
    httpStatus = "{address} answered HTTP {status}"
    httpRefusal = "network", "{address} answered HTTP {status}: {detail}"
    cannotReach = "cannot reach {host}: {detail}"
    cannotFind = "cannot find {host}: {detail}"
    noNameServer = "no name server answers"
    privateAddress = "forbidden", "{host} is a private address, and not in allow_private_hosts in the settings"
    notInConnect = "forbidden", "{host} is not named by the script's @connect"
    notPlainAddress = "invalidParams", "“{address}” is not a plain http(s) address"
    nextTry = "{cause}. Next try in {seconds} s."

    # Models
    noKey = "unauthorized", "no API key for {address}: {cure}"
    setKey = "run `catcron key set`"
    setModelKey = "run `catcron key set --model {model}`"
    keyRefused = "unauthorized", "{cause}. For another key, {cure}"
    replyCutShort = "the reply from {address} was cut short"
    connectionBroke = "the connection to {address} broke: {detail}"
    maxTokensReached = "the reply was cut off at the model's max_tokens, which the settings can raise"
    modelRefused = "the model refused the task"
    awaitsApproval = "an assistant asks for this task to use what is yours: look it over, and resume it to approve"
    notApproved = "forbidden", "the user has yet to approve this task, in the dashboard or with `catcron task resume`"
    inputNotApproved = "forbidden", "an assistant can run this task only as the user has seen it, with no input"
    previewNotApproved = "forbidden", "an assistant cannot preview with the user's logins: make the task, and have it approved"
    onlyShared = "forbidden", "this task is shared to be read and run, and only the user can change it"
    onlyUserShares = "forbidden", "only the user can share a task with assistants"
    onlyUserPicks = "forbidden", "only the picker and the recorder make these: give a name or a selector"
    quietUnread = "the model said that there was nothing to report, having read nothing"
    onlyForScripts = "invalidParams", "this needs a userscript's page"
    changedUnseen = "conflict", "the task has changed since you saw it: look at it again"
    noTrail = "conflict", "only a successful run in which the model clicked or typed can become steps"
    trailHasGap = "conflict", "the model used {control}, which steps could not find again: record the job instead"
    trailHasNoCheck = "conflict", "nothing new on the page showed that the last action had worked: record the job, and mark a check"
    linkLeftOut = "The link “{title}” is left out, since the model seems only to have looked there."
    sameChoices = "The model made choices in this job. Steps would repeat the same ones, whatever the page says next time."
    mendChose = "“{lost}” was not found. The model chose “{chosen}” in its place."
    mendDeclined = "“{lost}” was not found, and the model chose nothing in its place."
    holdsSecret = "forbidden", "the question would hold a password"
    mendFailed = "The model could not be asked about “{lost}”: {cause}"
    draftFailed = "invalidParams", "the model made no usable task of that ({cause}): say it another way, or fill in the form"
    draftNeedsAddress = "Give the address of the page."
    draftNeedsTime = "No time was found in the sentence, so check the schedule."
    draftNeedsPart = "Choose the part of the page that has the number."
    neverActed = (
        "internal",
        "the model made no click that worked, and did not say that there was no need. It "
        "answered: “{answer:s}”",
    )
    neverRead = "The model answered without reading the address in its prompt."
    noActionNeeded = "The model found that no click was needed in this run."
    callAsText = "the model wrote a call to {tool} as text, so it was not run: check the model with `catcron model test`"
    failureUnexplained = "the model reported a failure, and gave no reason"
    reachedNothing = "the run reached nothing: {cause}"
    reachedNothingSaying = "the run reached nothing: {cause}. The model answered: “{answer:s}”"
    asksToSignIn = "unauthorized", "{address} asks to sign in"
    showsBotWall = "forbidden", "{address} shows a check for robots"
    needsJavaScript = "notFound", "{address} has no text without JavaScript"
    tooManyCalls = "the model asked for more than {limit} tool calls (maxIterations)"
    checkModel = "network", "{cause}. Check the model's name, address and API"
    billing = "{cause}. This is a billing problem: add credit or raise the spending limit with that service"
    checkServer = "{cause}. Check the address, and that the server is running"
    withAdvice = "{cause}. {cure}"
    windowOutgrown = "the run outgrew the model's context window: set its context_tokens"
    noAnswer = "internal", "the model ended twice without giving an answer"
    stillWrong = "invalidParams", "after {count} corrections, {cause}"
    answerMisfit = "the answer does not fit outputSchema: {detail}"
    answerNotJson = "the answer is not one JSON object, as outputSchema asks ({detail})"
    tokensEstimated = "The server counted no tokens, so the figures are estimates."
    resultsShortened = "Long results were shortened {purpose}."
    historyShortened = "The history was shortened {purpose}."
    toFitWindow = "to fit the model's window of {tokens:,} tokens (context_tokens)"
    defaultModelRemoved = "notFound", "the default model was removed: choose one with `catcron model default ID`"
    noSearch = "the model's server has no web search of its own: set one up with `catcron search use`, or under Web search in Settings"
    taskNeedsSkill = "“{task}” needs {skill}, but {cause}"
    trialTimedOut = "timeout", "no whole answer came in {seconds:g} s. A local model may still be loading"
    calledNoTool = "the model answered “{answer}” and called no tool. {cure}"
    needsTools = "Tasks need a model that can call tools, on a server that has them switched on"
    notServerAddress = "“{address:s}” is not a server's address, such as http://localhost:8080 (with no space, ? or #)"
    badModelId = "“{id}” must be 1 to 100 letters, digits or . : / @ + - _"
    modelNameMissing = "invalidParams", "give the server's name for the model"
    notVariableName = "give the name of a variable, such as MY_API_KEY, not the key"
    promptTooLong = "limitExceeded", "the prompt, skills and tool calls are too long {purpose}"
    replyRefused = "{address} broke off its reply: {detail}"
    changeSetting = "Change the model's {setting}"
    useResponses = 'Set the model\'s api to "responses"'
    setWorkspace = "Set the model's workspace_id, which the Claude Console shows under Workspaces"
    schemaRefused = "A tool's parameters are at fault: take that tool or its MCP server out of the task"
    windowLearned = "The server takes {tokens:,} tokens at once, so requests are fitted to that, and max_tokens is lowered to {reply:,}."
    replyLearned = "The server allows {reply:,} tokens in a reply, so max_tokens is lowered to that."
    windowGuessed = "The server found a request too long, so it was cut to {tokens:,} tokens. Set the model's context_tokens."
    reasoningOff = 'This model takes tools on chat completions only with no reasoning. To let it reason, set its api to "responses".'
    thinkingLeftOut = "The server refused the model's earlier thinking, so that was left out."
    imagesLeftOut = "The model takes no images, so those from tools were left out."
    schemasSimplified = "The server refused a tool's schema, so the tools were described more simply."
    callMalformed = "the model wrote a tool call that its server could not read"
    answerInvented = "internal", "made to fit outputSchema, the model gave “{answer}”, whose numbers it had not seen"
    trialCutOff = "the model did not finish within {tokens:,} tokens: raise max_tokens or context_tokens"
    resultUnused = "the model called the tool, but then answered “{answer}” without its result: check the server's chat template"
    wouldGoToAnthropic = "conflict", "the tasks that name “{model:s}” would go to Anthropic: give them another model"

    # The keyring
    keyringLocked = "the system keyring is locked: unlock it"
    keyringHung = "the system keyring did not answer in {seconds:.0f} s: it is locked or has hung"
    passwordsUnread = "keyring", "the script's passwords cannot be read: {cause}"
    noKeyring = "no system keyring is available: {cure}"
    startKeyring = "start one (such as gnome-keyring), and then run `catcron stop`"
    orElse = "{cause}. Or {cure}"
    eitherCure = "{cure}, or {other}"
    setVariable = "set {variable} where the engine starts, and then run `catcron stop`"
    useKeyEnv = "put the key in an environment variable, name that as key_env under {table} in the settings, and then run `catcron stop`"

    # Tools
    allowIt = "forbidden", "{cause}. Allow it in the dashboard, or with `{command}`"
    mcpNotAllowed = "the script may not use “{server}”"
    skillNotAllowed = "the script may not run the scripts of the skill “{skill}”"
    notRun = "invalidParams", "Not run: {cause}"
    noServingPage = "notDelivered", "Not run: no page that serves this tool is open."
    skillChanged = "forbidden", "Not run: the skill has changed during this run."
    skillNotConfigured = "invalidSettings", "Not run: the user must first set {settings} for the skill “{skill}”, in the dashboard or with `catcron skill config`."
    sandboxNotStarted = "browser", "Not run: the browser did not start its sandbox."
    handlerTimedOut = "timeout", "The handler did not answer in {seconds:.0f} s. It may or may not have had its effect."
    handlerClosed = "disconnected", "The handler's page closed during the call. It may or may not have had its effect."
    valueTooLarge = "limitExceeded", "The tool ran, but its value was over 1 MB."
    toolFailed = "The tool failed, and did not say why."
    couldNotSearch = "The model could not search, because {cause}."
    searchFailed = "A search failed: {cause}"
    enginesFailed = "network", "SearXNG found nothing, and its engines failed: {engines}"

    # MCP servers
    mcpFailed = "the MCP server “{server:s}” failed: {cause}."
    mcpTimedOut = "it did not answer in {seconds:.0f} s"
    mcpStopped = "it has stopped"
    mcpSaid = "{cause} (it said: {output})"
    noProgram = "notFound", "there is no program “{program}”"
    unknownMcp = "invalidParams", "“{server}” is not in `catcron mcp list`"
    callEffectUnknown = "{cause} The call may or may not have had its effect."
    tooManyTools = "limitExceeded", "its list of tools is over {tools:,} tools or {pages} pages"
    noSuchTool = "notFound", "[mcp.{server}] tools: the server has no tool “{tool}”"
    mcpSecretMissing = "keyring", "the keyring has no {secret} for [mcp.{server}]: run `catcron mcp add` again"
    mcpSignIn = "unauthorized", "the MCP server “{server:s}” asks you to sign in: run `catcron mcp login {name}`"
    noStartFolder = "notFound", "there is no folder {folder} to start it in"

    # Skills
    skillCannotWork = "invalidSettings", "the skill {skill} cannot work: {cause}"
    skillUninstalled = "notFound", "“{skill}” is no longer installed: run `catcron skill add`"
    skillIsWebPage = "invalidParams", "it is a web page, not a SKILL.md or a zip"
    noSkillFile = "invalidParams", "it holds no SKILL.md or SKILL.cat.md"
    severalSkills = "invalidParams", "it holds several skills: add one at a time"
    changedSinceReview = "conflict", "the scripts have changed since their review"
    notSkillScripts = "catcron does not run these, which are no skill scripts: {files}"
    skillTooLarge = "limitExceeded", "the skill's text is over 10 MB"
    frontMatterIncomplete = "the front matter needs a `name` and a `description`"
    noFrontMatter = "it must start with YAML front matter between two lines of ---"
    frontMatterNotYaml = "the front matter is not YAML: {detail}"
    skillHeaderUnclosed = "the header never ends: add // ==/SkillScript=="
    builtInSkill = "forbidden", "{skill} is built in"
    skillUnconfirmed = "The scripts of the skill “{skill}” were not offered, because they await your confirmation: see Skills, or `catcron skill list`."

    # Conversations
    turnStopped = "the turn was stopped"
    turnTimedOut = "the turn took over {seconds} s"
    replyBrokeOff = "network", "the reply broke off: {cause}"
    tooManyTurns = "limitExceeded", "{count} replies are being written: wait for one"
    stillAnswering = "conflict", "the conversation is still answering: wait for that"
    noConversation = "notFound", "there is no conversation “{id}”"
    noRun = "notFound", "there is no run “{id}”"
    cannotBeAsked = "conflict", "only a model's run that has ended can be asked about"

    # The browser
    noBrowser = "noBrowser", "no browser with the catcron extension is open"
    hostNotAllowed = "forbidden", "{host} is not among the hosts that this task may open (@connect, or browserHosts)"
    notOneHost = "invalidParams", "“{text}” is not one host, such as example.com"
    nameHosts = "invalidParams", "name the sites in browserHosts"
    noConnectHosts = "forbidden", "the script names no host in @connect"
    actingNeedsGrant = "forbidden", "acting in a page needs // @grant {grant}"
    noTabOpened = "timeout", "the browser opened no tab in {seconds} s"
    workTabClosed = "notFound", "the work tab has closed; call navigate again"
    pageClosed = "disconnected", "the page has closed"

    # Channels
    notSent = "Not sent to {channel}: {cause}"
    notTaken = "{service} did not take the message: {cause}"
    notTakenSilently = "{service} did not take the message"
    serviceTimedOut = "it did not answer in time"
    serviceUnreachable = "it could not be reached"
    serviceRefusedLogin = "it refused the user name or the password"
    serviceRefusedMessage = "it refused the recipient or the message"
    serviceInsecure = "no secure connection could be made"
    serviceRedirects = "it redirects to another address, which the channel should have instead"
    earlierMessageLags = "an earlier message has not reached all of its targets"
    channelGone = "there is no such channel"
    badChannelName = "invalidParams", "use one word of letters, digits and dashes"
    badChannelAddress = "invalidParams", "Apprise cannot use this address: {cure}"
    channelAddressForms = "it should be like ntfy://TOPIC, tgram://TOKEN/CHAT or json://HOST/PATH"
    notFullPath = "it must be a full path, or start with ~"
    channelHasNoAddress = "notFound", "it has no address: run `catcron channel add {channel}`"
    orKeepInFile = "{cause}. To keep the address in the settings file instead, add --in-file"

    # Scripts
    noHeader = "invalidScript", "there is no header: no line says // ==UserScript=="
    headerUnclosed = "invalidScript", "the header never ends: add // ==/UserScript=="
    headerNoName = "invalidScript", "the header has no @name"
    neverRuns = "the script never runs: it has no usable @match, or @background"
    matchIgnored = "a background script runs in no page, so its @match is ignored"
    atLine = "line {line}: {cause}"
    entryIgnored = "{entry} is ignored: {cause}"
    grantNotOffered = "catcron does not offer this grant"
    notAHost = "it is not a host such as example.com"
    stuck = "The script was switched off, because it held up all background scripts for 15 seconds."
    mayOnlyRead = "forbidden", "the script may only read pages. Let it act in the dashboard, or with `catcron script allow {script} --act`"
    severalCrontabs = "it has several @crontab lines, and only the first is followed"
    onlyIncognito = "invalidScript", "it is to run only in private windows, and a background script has none"
    hostAsked = "It asks to reach {host}, which its header does not name. Allow it?"
    newerVersion = "There is a newer version. Look it over to update."
    backupTooLarge = "limitExceeded", "a backup may have {packed} MB, {unpacked} MB once unpacked, and {files} files"
    backupUnreadable = "parseError", "the zip cannot be read: {detail}"
    notABackup = "parseError", "the zip has no userscript, so it is no backup of a script manager"
    valueUnreadable = "parseError", "its value “{name}” cannot be read"
    notScheduled = "it has no schedule, does not run in the background, and uses no CAT.agent"
    alreadyHere = "one of this name is here already, and stays as it is"
    isSubscription = "it is a subscription: add its scripts one by one"
    unknownProvider = "catcron does not know its provider, “{provider}”"
    serverIsCommand = "it has no address. An import never adds a command: use `catcron mcp add`"
    serverIsOff = "it is switched off"
    scriptLeftOut = "it belongs to a script that is not imported"
    fileGone = "The file “{name}” was deleted before it could be copied here."
    manyTasks = "News of {count} tasks"
    alsoPaused = "Also paused, until you resume them: {names:s}"
    alsoFailed = "Also failed: {names:s}"
    alsoRecovered = "Working again: {names:s}"
    noConnect = "the script has no // @connect {host}"
    needsGrant = "forbidden", "{method} needs // @grant {grant}"
    noScript = "notFound", "there is no script “{id}”"
    scriptIsDisabled = "forbidden", "the script “{script}” is disabled"
    commandGone = "notFound", "the script no longer has that command"
    linkNotOurs = "invalidScript", "the link no longer leads to a script for catcron"
    requiresKept = "the earlier copy of each @require is kept: {cause}"
    choiceGone = "The setting “{title}” was “{value}”, which the script no longer offers. Choose another under Settings."
    lineIgnored = "line {line} is ignored: it does not start with //"
    badMatchPattern = "it is not an http(s) match pattern such as https://example.com/*"
    hashMismatch = "invalidScript", "{address} does not match its {algorithm} hash"
    notUtf8 = "invalidScript", "{address} is not UTF-8 text"
    downloadTooLarge = "limitExceeded", "{address} is over {megabytes:.0f} MB"

    # A task's options
    unknownZone = "invalidParams", "“{zone}” is not an IANA name like Asia/Tokyo"
    severalZones = "invalidParams", "“{zone}” could be any of {choices}"
    unknownModel = "invalidParams", "“{model}” is neither a configured model (`catcron model list`) nor a name that starts with claude-"
    unknownSkill = "invalidParams", "“{skill}” is not in `catcron skill list`"
    unknownChannel = "invalidParams", "“{channel}” is not in `catcron channel list`"
    noTask = "notFound", "there is no task “{id}”"
    noTaskButName = "notFound", "there is no task “{id}”; task.resolve finds a task by its name or the start of its id"
    tooFrequent = "invalidCron", "an internal task may not fire more than once a minute"
    untilPassed = "invalidParams", "that time has passed"
    untilTooSoon = "invalidParams", "it comes before the schedule's first time"
    silentReminder = "invalidParams", 'a reminder cannot fail, so "error" would never tell it'
    tellsNobody = "It tells nobody what it finds, since notify is off and deliver names no channel."

    # Schedules
    cronFieldCount = "expected 5 fields (minute, hour, day of month, month, day of week), or 6 with seconds first, but found {count}"
    cronOutOfRange = "the {part} “{text}” is not from {low} to {high}"
    cronBadItem = "the {part} “{text}” is not a value, range or step"
    cronBadStep = "the step of the {part} must be from 1 to {limit}; a longer interval is written like `@every 90m`"
    cronSecond = "second"
    cronMinute = "minute"
    cronHour = "hour"
    cronDay = "day of month"
    cronMonth = "month"
    cronWeekday = "day of week"
    cronNeverFires = "it can never fire, because no chosen month has a day {day}"
    cronUnknownShorthand = "“{text}” is not one of {choices}"
    timePassed = "{time} has passed; it is now {now:%Y-%m-%d %H:%M:%S} there"
    yearOutOfRange = "the year must be from {low} to {high}"
    badAt = "@at takes a date and time such as 2027-01-05T15:00, not “{text}”"
    badEvery = "@every takes a time such as 45s, 90m, 1h30m or 2d, not “{text}”"
    everyOutOfRange = "the time of @every must be from 1 s to {days:,} days"

    # Other wrong values
    isUtf16 = "parseError", "{file} is UTF-16 text, as Windows PowerShell's > writes it: save it as UTF-8"
    fileNotUtf8 = "invalidParams", "{file} is not UTF-8 text (line {line}); save it as UTF-8"
    blank = "invalidParams", "it is blank"
    notHttp = "invalidParams", "it must start with http:// or https://"
    notObjectSchema = "invalidParams", 'its type must be "object"'
    tooManyBytes = "limitExceeded", "it is over {limit:,} bytes"
    giveNumber = "give a number"
    giveOneOf = "give one of {choices}"
    giveAtLeast = "give at least {bound}"
    giveAtMost = "give at most {bound}"
    giveTime = "give a time such as 09:30"

    # msgspec's own words for a wrong value. `structs.py` knows them by the start of their names
    expectedAtLeast = "expected `{expected}` >= {bound}"
    expectedAtMost = "expected `{expected}` <= {bound}"
    expectedAbove = "expected `{expected}` > {bound}"
    expectedWhole = "expected `int{expected}`, got `float`"
    expectedObject = "expected `object{expected}`, got `{got}`"
    expectedShorter = "expected `str` of length <= {limit}"
    expectedText = "expected `str` of length >= 1"
    expectedFewer = "expected `array` of length <= {limit}"

    # The engine
    workerDied = "internal", "the worker process died"
    databaseFailed = "storage", "the database failed: {detail}"
    memoryLimit = "limitExceeded", "the work passed its limit of {megabytes:,} MB of memory"
    # fmt: on
